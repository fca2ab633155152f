import { didYouMean } from '../../api/errors/nearest.js';
import { isProjectError, messageOf, type Problem, ProjectError } from '../../api/errors/problem.js';
import { isRecord } from '../../api/json.js';
import type { Parser } from '../../api/parser.js';
import { hasFunctions } from '../../api/reflection.js';
import { byDefaultOrder, idKey, isBuiltIn } from './ids.js';
import { fileOf, type FoundPlugin } from './discovery.js';
import { type LoadedRuntime, loadRuntime } from './load-runtime.js';
import { thrownAt } from './thrown-at.js';

/** A loaded parser. */
export interface Plugin {
  id: string;
  /** Who offers it, for errors. */
  origin: string;
  parser: Parser;
  runtime?: LoadedRuntime;
}

/** One entry of the `plugins` option. */
export interface PluginEntry extends Omit<FoundPlugin, 'from'> {
  from?: string;
  off: boolean;
}

export type ImportFile = (file: string) => Promise<Record<string, unknown>>;

export function unknownParser(id: string, known: { id: string }[], location: Problem['location']): Problem {
  const ids = [...new Set(known.toSorted(byDefaultOrder).map((each) => each.id))];
  const hint = didYouMean(id, ids) || 'A parser must come from a direct dependency, or from the "plugins" option. ';
  const fix = `${hint}The known ids are ${ids.join(', ') || 'none'}.`;
  return { code: 'unknown-parser', location, message: `There is no parser "${id}".`, fix };
}

/** The offers, after the `plugins` option has added to them, given them options and switched some off. */
export function applyPluginEntries(found: FoundPlugin[], entries: PluginEntry[]): FoundPlugin[] {
  let available = found;
  for (const { off, from, ...entry } of entries) {
    const { id, location, options } = entry;
    const isNamed = (candidate: FoundPlugin): boolean => idKey(candidate.id) === idKey(id);
    if (off && isBuiltIn(id)) {
      const fix = 'Leave it out of parsers.description and parsers.parameter instead.';
      const message = `The parser "${id}" is built in, and cannot be switched off.`;
      throw new ProjectError({ code: 'invalid-option', location, message, fix });
    }
    if (from) available = [...available, { ...entry, from }];
    if (!available.some(isNamed)) throw new ProjectError(unknownParser(id, found, location));
    available = available.flatMap((candidate) =>
      isNamed(candidate) ? (off ? [] : { ...candidate, options }) : candidate,
    );
  }
  return available;
}

const MEMBERS = ['marks', 'parseDescription', 'parseParameter', 'controllers', 'runtime'];

function faultOf(parser: unknown): string | undefined {
  if (!isRecord(parser)) return 'its default export is neither a parser nor a function that returns one';
  const misspelt = Object.keys(parser).find(
    (key) =>
      !MEMBERS.includes(key) &&
      /^(parse[DP]|mark$|controller$|runtimes$|runTime$)/.test(key) &&
      didYouMean(key, MEMBERS),
  );
  if (misspelt) return `a parser has no "${misspelt}". ${didYouMean(misspelt, MEMBERS)}`.trim();
  const hooks = [parser.parseDescription, parser.parseParameter].filter((hook) => hook !== undefined);
  const { controllers, runtime } = parser;
  if (hooks.length === 0 && controllers === undefined && runtime === undefined) {
    return 'it has neither parseDescription nor parseParameter, and no controllers or runtime';
  }
  if (controllers !== undefined && !hasFunctions(controllers, 'claims', 'routes')) {
    return 'its controllers must have the functions claims and routes';
  }
  if (runtime !== undefined && (typeof runtime !== 'string' || !runtime)) {
    return 'its runtime must be the path or the specifier of a module, so that a built catalog can import it';
  }
  if (hooks.some((hook) => typeof hook !== 'function')) return 'parseDescription and parseParameter must be functions';
  const { marks = [] } = parser;
  return Array.isArray(marks) && marks.every((mark) => typeof mark === 'string')
    ? undefined
    : 'its marks must be a list of names';
}

/** CommonJS that was compiled from a module has its default export one level down. */
export function defaultExport(exports: Record<string, unknown>): unknown {
  const found = exports.default;
  return isRecord(found) && found.__esModule && 'default' in found ? found.default : found;
}

export async function loadPlugin(candidate: FoundPlugin, file: string, importFile: ImportFile): Promise<Plugin> {
  const { id, origin, options = {} } = candidate;
  const unusable = (what: string, cause?: unknown): ProjectError =>
    new ProjectError(
      {
        code: 'invalid-plugin',
        location: { file },
        message: `The parser "${id}" of ${origin} cannot be used: ${what}`,
        fix: 'Mend the plugin (docs/guides/plugins.md has the contract), or switch it off under "plugins" in the config.',
      },
      { cause },
    );
  const attempt = async (step: () => unknown): Promise<unknown> => {
    try {
      return await step();
    } catch (cause) {
      throw unusable(
        isProjectError(cause) ? `\n${cause.message}` : `it threw "${messageOf(cause)}"${thrownAt(cause)}.`,
        cause,
      );
    }
  };
  const exported = await attempt(async () => defaultExport(await importFile(file)));
  const isFactory = typeof exported === 'function';
  if (isFactory && /^class\b/.test(String(exported))) {
    throw unusable('its default export is a class. Export an instance, or a function that makes one.');
  }
  if (!isFactory && Object.keys(options).length > 0) {
    throw unusable('the config gives it options, but its default export is no function that could take them.');
  }
  const parser = isFactory ? await attempt(() => exported(options)) : exported;
  const fault = isBuiltIn(id) && isRecord(parser) ? undefined : faultOf(parser);
  if (fault) throw unusable(fault.replace(/(?<!\?)$/, '.'));
  const { runtime: specifier } = parser as Parser;
  const runtime = specifier ? await loadRuntime(id, specifier, file, importFile) : undefined;
  return { id, origin, parser: parser as Parser, runtime };
}

/** Loads each id once, and gives them in default order. */
export async function loadPlugins(available: FoundPlugin[], importFile: ImportFile): Promise<Plugin[]> {
  const chosen = new Map<string, { candidate: FoundPlugin; file: string }>();
  for (const candidate of available) {
    const file = await fileOf(candidate);
    const rival = chosen.get(idKey(candidate.id));
    if (!rival) chosen.set(idKey(candidate.id), { candidate, file });
    else if (rival.file !== file) {
      throw new ProjectError({
        code: 'duplicate-parser',
        location: candidate.location,
        message: `Two different parsers have the id "${candidate.id}": one of ${rival.candidate.origin}, one of ${candidate.origin}.`,
        fix: isBuiltIn(candidate.id)
          ? 'Install one version of each @class2mcp package, and give a parser of your own another id.'
          : 'Remove one; or, under "plugins", switch the id off and give each module an id of your own.',
      });
    }
  }
  const plugins: Plugin[] = [];
  // One at a time, since Jest cannot link two ES modules that share an import at once.
  for (const { candidate, file } of chosen.values()) plugins.push(await loadPlugin(candidate, file, importFile));
  return plugins.toSorted(byDefaultOrder);
}
