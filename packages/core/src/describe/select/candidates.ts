import { lineage, ownRecord } from '../../api/decorators/records.js';
import { type Problem, ProjectError } from '../../api/errors/problem.js';
import type { Class } from '../../api/json.js';
import type { SourceClass, SourceMethod } from '../source.js';
import { createBorrowedMarkTest } from './borrowed-marks.js';
import type { Candidate } from './class-method.js';
import { hasTag, showsIgnore, showsMarkOf, showsOurMark, sourceLineage } from './marks.js';
import type { Configured } from './tool-configs.js';
import { reflectClass } from './reflected.js';
import type { RouteDescriber } from '../routes/index.js';
import type { DescribeState } from '../state.js';

/** What the `tools` option says of a method. */
export function configOf(
  declared: SourceClass,
  method: SourceMethod,
  { options, filters }: DescribeState,
): Configured | undefined {
  if (!options.tools) return undefined;
  const labelIn = ({ name }: SourceClass): string => `${name}.${method.name}`;
  const bases = sourceLineage(declared.base);
  const between = bases.slice(0, Math.max(0, bases.indexOf(method.declaredIn)));
  return filters.tools.of(labelIn(declared), [...between, method.declaredIn].map(labelIn));
}

function needsReader(what: string): ProjectError {
  const fix = 'Install @class2mcp/parsers-jsdoc, or start from a catalog that class2mcp build has written.';
  return new ProjectError({
    code: 'no-source-reader',
    message: `${what} needs the source, and no plugin reads it.`,
    fix,
  });
}

function classOf(service: object, index: number): Class {
  const target: unknown = typeof service === 'function' ? service : service.constructor;
  const isPlain = [Object, Array, Promise].includes(target as never);
  if (typeof target === 'function' && !isPlain && target.prototype) return target as Class;
  throw new ProjectError({
    code: 'invalid-option',
    message: `The option "services[${index}]" is neither a class nor an instance of one.`,
    fix: 'List classes, or objects made with new. Await a promise first, and spread a list.',
  });
}

function refuseSecondInstance(services: object[]): void {
  const instances = [...new Set(services)].filter((service) => typeof service !== 'function');
  const seen = new Set<unknown>();
  const second = instances.find(({ constructor }) => seen.size === seen.add(constructor).size);
  if (!second) return;
  throw new ProjectError({
    code: 'invalid-option',
    subject: second.constructor.name,
    message: 'The option "services" holds two instances of this class, and its tools can call only one.',
    fix: 'Make a subclass for each, or choose the instance for a call with the "resolve" option.',
  });
}

export async function fromServices(
  { options, source }: DescribeState,
  isContainer: (service: object) => boolean = () => false,
): Promise<Candidate[]> {
  const { services = [] } = options;
  const owners = [
    ...new Set(services.flatMap((service, index) => (isContainer(service) ? [] : classOf(service, index)))),
  ];
  if (owners.length === 0) return [];
  refuseSecondInstance(services.filter((service) => !isContainer(service)));
  if (!source) {
    const isSwept = owners.flatMap(lineage).some((each) => ownRecord(each)?.scan);
    if (isSwept || (options.expose ?? 'marked') !== 'marked') throw needsReader('A sweep, to tell what is private,');
    return owners.map((owner) => ({ owner, declared: reflectClass(owner) }));
  }
  const declarations = await source.identify(owners);
  const lost = owners.filter((_, index) => !declarations[index]);
  if (lost.length === 0) return owners.map((owner, index) => ({ owner, declared: declarations[index]! }));
  throw new ProjectError(
    lost.map((owner) => ({
      code: 'no-source',
      subject: owner.name,
      message: 'The source of this class was not found.',
      fix: 'Where the sources are not shipped, run class2mcp build and pass the catalog. Else set the "tsconfig" option.',
    })),
  );
}

function notExported({ name, location }: SourceClass): Problem {
  const message = 'The class is marked, but its file does not export it.';
  const fix = 'Export it at the top level of the file, pass it in "services", or mark it with @McpIgnore().';
  return { code: 'not-exported', location, subject: name, message, fix };
}

function tagOnClass({ name, location }: SourceClass): Problem {
  const fix = 'Put it on each method, or mark the class with @ToolScan().';
  return { code: 'misplaced-decorator', location, subject: name, message: '@mcpTool does nothing on a class.', fix };
}

/** Whether an option names a method that the class's source lacks, as a route that a decorator generates. */
function namesUnwritten({ name }: SourceClass, labels: string[], { options }: DescribeState): boolean {
  const keys = [...(options.include ?? []), ...Object.keys(options.tools ?? {})];
  return keys.some((key) => key.startsWith(`${name}.`) && !key.includes('*') && !labels.includes(key));
}

/** Why a scanned class is not worth running its file for. */
function reasonToLeave(
  declared: SourceClass,
  state: DescribeState,
  routes: RouteDescriber,
  mayBorrowMarks: (declared: SourceClass) => boolean,
): string | undefined {
  const { options, filters, chains } = state;
  const labels = declared.methods().map((method) => `${declared.name}.${method.name}`);
  const exposed = declared.methods().map((method) => configOf(declared, method, state)?.options.exposed);
  const open = labels.filter((label, index) => !filters.excludes(label) && exposed[index] !== false);
  if (showsIgnore(declared)) return 'Its class is marked @McpIgnore.';
  if (declared.abstract) return 'Its class is abstract: only a subclass can serve it.';
  if (declared.exportName && namesUnwritten(declared, labels, state) && routes.showsRoutes(declared)) return undefined;
  if (labels.length > 0 && open.length === 0)
    return exposed.includes(false) ? 'The "tools" option keeps it out.' : 'It matches the "exclude" option.';
  if (declared.exportName && exposed.includes(true)) return undefined;
  if (showsOurMark(declared) || chains.plugins.some(({ parser }) => showsMarkOf(parser, declared))) return undefined;
  if (mayBorrowMarks(declared) && declared.exportName) return undefined;
  const isSwept = options.expose === 'public' || (options.expose === 'routes' && routes.showsRoutes(declared));
  if (!isSwept) return 'It has no mark, and no sweep covers its class.';
  if (!declared.exportName) return 'Its class is not exported.';
  // All the routes of a controller with no methods are generated.
  if (labels.length === 0 && options.expose === 'routes' && !filters.excludes(`${declared.name}.*`)) return undefined;
  return open.filter((label) => filters.includes(label)).length > 0 ? undefined : 'It is not in the "include" option.';
}

async function fromScan(scanned: SourceClass[], state: DescribeState, routes: RouteDescriber): Promise<Candidate[]> {
  const bases = new Set(scanned.flatMap((declared) => sourceLineage(declared.base)));
  const mayBorrowMarks = createBorrowedMarkTest();
  const candidates: Candidate[] = [];
  for (const declared of scanned) {
    if (hasTag(declared, 'mcpTool')) state.warnings.push(tagOnClass(declared));
    const left = reasonToLeave(declared, state, routes, mayBorrowMarks);
    const owner = left || !declared.exportName ? undefined : await state.source!.importClass(declared);
    if (owner) candidates.push({ owner, declared });
    else if (!left && !bases.has(declared)) state.problems.push(notExported(declared));
    const reason = left ?? 'Its class is not exported.';
    for (const { name, location } of owner ? [] : declared.methods()) {
      state.skipped.push({ method: `${declared.name}.${name}`, location, reason });
    }
  }
  return candidates;
}

/** The classes of `services` and `scan`. Only the files that export a marked or swept class are run. */
export async function findCandidates(
  state: DescribeState,
  routes: RouteDescriber,
): Promise<{ candidates: Candidate[]; scanned: SourceClass[] }> {
  const { options, source } = state;
  const paths = options.scan ?? [];
  if (paths.length > 0 && !source) throw needsReader('The "scan" option');
  if (paths.length > 0 && options.expose === 'public' && !options.include) {
    throw new ProjectError({
      code: 'include-required',
      message: `expose: 'public' would make a tool of every public method of every scanned class.`,
      fix: `Say which with "include", such as ["OrderService.*"].`,
    });
  }
  await routes.prepare();
  const given = await fromServices(state, routes.isContainer);
  const scanned = paths.length > 0 ? await source!.scan(paths) : [];
  state.warnings.push(...(source?.strayMarks() ?? []));
  const others = scanned.filter((declared) => !given.some((candidate) => candidate.declared === declared));
  return { candidates: [...given, ...(await fromScan(others, state, routes))], scanned };
}
