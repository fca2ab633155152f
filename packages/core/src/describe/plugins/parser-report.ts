import type { Class } from '../../api/json.js';
import { type Answers, askOfMethod } from './chain.js';
import type { MethodFacts, ParameterFacts, Parser } from '../../api/parser.js';
import type { SourceObject, SourceType } from '../source.js';
import { fromServices } from '../select/candidates.js';
import { ClassTable } from '../types/classes.js';
import { createFilters } from '../select/filters.js';
import { findPlugins, loadSourceReader } from './load-chains.js';
import { methodsOf, methodInfo } from '../select/select.js';
import { loadPlugins, type Plugin } from './plugins.js';
import { findHome, importNatively } from '../config/project-config.js';
import { wantType } from '../entries/signature.js';
import { createRouteDescriber } from '../routes/index.js';
import { TypeReader } from '../types/reader.js';
import { type Direction, innerTypes, type Readings } from '../types/reading.js';
import { asSent } from '../types/sent.js';
import type { DescribeState } from '../state.js';

type ByPath = Record<string, ParameterFacts>;
type Report = MethodFacts & { parameters: ByPath; result?: ByPath };

/** The one parser's answers, in the form that it gave them, less those that are no answer. */
function factsOf({ all: [only] }: Answers): Record<string, unknown> | undefined {
  if (!only) return undefined;
  const facts: Record<string, unknown> = {};
  for (const [field, value] of only.said) {
    const [group, key] = field.split(/\.(.*)/) as [string, string?];
    facts[group] = key === undefined ? value : { ...(facts[group] as object), [key]: value };
  }
  return facts;
}

function propertyFacts(start: string, type: SourceType, direction: Direction, readings: Readings): ByPath {
  const facts: ByPath = {};
  const seen = new Set<SourceType | SourceObject>();
  const queue: [string, SourceType][] = [[start, type]];
  for (const [path, each] of queue) {
    if (seen.size === seen.add(each).size) continue;
    queue.push(...innerTypes(each).map(([step, inner]): [string, SourceType] => [path + step, inner]));
    for (const { source, answers, hidden } of each.kind === 'object' ? readings(each, direction).values : []) {
      const inner = path ? `${path}.${source.name}` : source.name;
      const said = factsOf(answers);
      if (said) facts[inner] = said;
      if (!hidden) queue.push([inner, source.type]);
    }
  }
  return facts;
}

async function report(state: DescribeState, routeReaders: Plugin[]): Promise<Record<string, Report>> {
  const plugins = [...state.chains.plugins, ...routeReaders];
  const routes = createRouteDescriber({ ...state, chains: { ...state.chains, plugins } });
  await routes.prepare();
  const [candidate] = await fromServices(state);
  if (plugins.some(({ parser }) => parser.controllers)) await routes.read([candidate!], []);
  const classes = new ClassTable(state);
  classes.add({ declared: candidate!.declared, target: candidate!.owner });
  const reader = new TypeReader(state, classes);
  const reports: Record<string, Report> = {};
  for (const member of methodsOf(candidate!).filter(({ method }) => method.kind !== 'accessor')) {
    const { owner, method, record, label } = member;
    const { parameters, result: returned } = method.signature();
    const routed = routes.routedOf(member);
    const info = { ...methodInfo({ ...member, routed }, record), inputs: routed?.inputs?.(parameters) };
    const said: Report = { ...factsOf(askOfMethod(state.chains, info, label)), parameters: {} };
    const result = asSent(returned);
    for (const [index, { type }] of parameters.entries()) wantType(member, type, index, reader, classes);
    wantType(member, result, 'result', reader, classes);
    await reader.readAll();
    for (const [index, source] of parameters.entries()) {
      const place = { kind: 'parameter', direction: 'input', index, owner, method: info } as const;
      const own = factsOf(reader.ask(source, place, label).answers);
      const inner = propertyFacts(source.name, source.type, 'input', reader.readings);
      Object.assign(said.parameters, own && { [source.name]: own }, inner);
    }
    const inResult = propertyFacts('', result, 'output', reader.readings);
    reports[method.name] = Object.keys(inResult).length > 0 ? { ...said, result: inResult } : said;
  }
  return reports;
}

/** Asks one parser of every method of a class, with the source facts that it would have in a server. */
export async function reportParser(parser: Parser, target: Class): Promise<Record<string, Report>> {
  const home = await findHome(undefined, undefined);
  const available = findPlugins(home, undefined);
  // This one only reads a controller's routes, so that the parser is given `route`.
  const routeReaders = await loadPlugins(
    available.filter(({ id }) => id === 'route'),
    importNatively,
  );
  const source = (await loadSourceReader(available))?.openProject({ root: home.root, run: 'auto' });
  const plugins = [{ id: 'under-test', origin: 'testParser', parser }];
  const chains = { plugins, description: plugins, parameter: plugins };
  const found = { problems: [], warnings: [], skipped: [] };
  try {
    const options = { services: [target] };
    return await report(
      { root: home.root, options, chains, filters: createFilters({}), source, ...found },
      routeReaders,
    );
  } finally {
    await source?.close();
  }
}
