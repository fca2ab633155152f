import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { type Class, ProjectError, type SourceClass } from '@class2mcp/core/internal';
import type { Compilation } from '../compiler/compilation.js';
import type { Tsconfigs } from '../compiler/tsconfig.js';
import { asNamespace, hasLoaded, hookResolve } from '../loader/install.js';
import { isTypeScript } from '../loader/resolve.js';
import { contains, isInstalled, packageOf } from '../project/packages.js';
import { Inspector, type Position, type Script } from './inspector.js';
import { builtLike, isBuilt, mappedFiles, mappedOrigin, sourceByPath } from './origins.js';

type Exports = Record<string, unknown>;

const require = createRequire(import.meta.url);

function ownName(target: Class): unknown {
  return Object.getOwnPropertyDescriptor(target, 'name')?.value;
}

/** Compilers call a class `default_1` or `_Name`, and bundlers `Name2` where two share a name. */
function isNamed(declared: SourceClass, name: unknown): boolean {
  return typeof name === 'string' && (name === declared.name || name.replace(/^_|[_$]?\d+$/g, '') === declared.name);
}

/** Links the project's declarations to the code that this process runs, whoever compiled it. */
export class Running {
  readonly #root: string;
  /** The folder of the project's package. */
  readonly #home: string;
  readonly #configs: Tsconfigs;
  readonly #compilation: Compilation;
  readonly #classes = new Map<SourceClass, Class>();
  /** Sources that run inside a file of several, where no import can reach them. */
  readonly #bundles = new Set<string>();
  /** The scripts of the identified classes of other workspace packages, by source file. */
  readonly #neighbours = new Map<string, string>();
  #own: Script[] | undefined;
  #contents: ((declared: SourceClass) => boolean)[] | undefined;
  #scripts: Map<string, string> | undefined;
  #live: Class[] | undefined;

  constructor(root: string, configs: Tsconfigs, compilation: Compilation) {
    this.#root = root;
    this.#home = packageOf(`${root}/_`)?.folder ?? root;
    this.#configs = configs;
    this.#compilation = compilation;
  }

  identify(classes: Class[]): (SourceClass | undefined)[] {
    const found = Inspector.use((inspector) => classes.map((target) => this.#identify(inspector, target)));
    return found ?? classes.map(() => undefined);
  }

  classOf(declared: SourceClass): Class | undefined {
    return this.#classes.get(declared);
  }

  /** Importing a file that is awaiting the application never ends, and one that a test runner or bundle has run runs twice. */
  cannotImport(declared: SourceClass): boolean {
    const { file } = declared;
    const script = this.#loaded().get(file);
    if (!script) return this.#bundles.size > 0 || this.#isBundled(declared);
    if (require.cache[script]?.loaded) return false;
    return (
      script in require.cache ||
      (isTypeScript(script) && !this.#hasOtherLoader()) ||
      this.#compilation.hasTopLevelAwait(file)
    );
  }

  /** Finds a class on the heap, without importing anything. */
  findLive(declared: SourceClass): Class | undefined {
    const live = Inspector.use((inspector) => {
      this.#live ??= inspector.liveClasses();
      const named = this.#live.filter((target) => isNamed(declared, ownName(target)));
      return named.find((target) => this.#declarationOf(inspector, target) === declared);
    });
    if (live || this.#bundles.size > 0 || !this.#isBundled(declared)) return live;
    throw new ProjectError({
      code: 'class-in-bundle',
      subject: declared.name,
      location: declared.location,
      message:
        'Its file runs inside a bundle, where the class was not found. Importing the file would make a second copy.',
      fix: 'Serve a catalog from "class2mcp build"; or give the bundle a source map, and have it use the class.',
    });
  }

  /** What the build that this process runs from has made of a source file. */
  builtFrom(file: string): string | undefined {
    const loaded = this.#loaded();
    let script = loaded.get(file);
    for (const [source, other] of loaded) if (source !== other) script ??= builtLike(file, source, other);
    return script === file ? undefined : script;
  }

  /** The same in another workspace package, whose build an identified class runs from. */
  builtByNeighbour(file: string): string | undefined {
    const builds = [...this.#neighbours].map(([source, script]) => builtLike(file, source, script));
    return builds.find(Boolean);
  }

  /** Imports a source file's build, or the file itself through the process's own loader. None if it has neither. */
  importAsProcessDoes(file: string): Promise<Exports> | undefined {
    const script = this.builtFrom(file) ?? (this.#hasOtherLoader() && !hasLoaded(file) ? file : undefined);
    if (!script) return undefined;
    const isCommonJs = /\.c[jt]s$/.test(script) || (!/\.m[jt]s$/.test(script) && packageOf(script)?.type !== 'module');
    const isRequired = script in require.cache || (isCommonJs && isTypeScript(script) && '.ts' in require.extensions);
    // ts-node does not find `a.ts` for `./a.js`, which is how a config file imports the application.
    if (isRequired && isTypeScript(script)) hookResolve();
    return (async () =>
      isRequired ? asNamespace(require(script)) : ((await import(pathToFileURL(script).href)) as Exports))();
  }

  /** Whether Node itself can import TypeScript here, as under tsx or ts-node, unlike a test runner's own modules. */
  #hasOtherLoader(): boolean {
    if (process.env.VITEST ?? process.env.JEST_WORKER_ID) return false;
    return [...this.#loaded().values()].some(isTypeScript);
  }

  /** The script that each source file of the project runs as, unless our own loader ran it. */
  #loaded(): Map<string, string> {
    if (this.#scripts) return this.#scripts;
    const pairs = this.#ownScripts().map(({ file }) => [sourceByPath(file, this.#configs) ?? file, file] as const);
    return (this.#scripts = new Map(pairs));
  }

  #ownScripts(): Script[] {
    return (this.#own ??= (
      Inspector.use(({ scripts }) => [...scripts.values()]) ??
      Object.keys(require.cache).map((file) => ({ id: '', file }))
    ).filter(({ file }) => contains(this.#home, file) && !isInstalled(file) && !hasLoaded(file)));
  }

  /** Whether the class runs inside a script that was made from several files. Importing its own would make a copy. */
  #isBundled(declared: SourceClass): boolean {
    if (this.builtFrom(declared.file)) return false;
    this.#contents ??= this.#ownScripts()
      .filter(({ file }) => !isTypeScript(file) && existsSync(file) && isBuilt(file, this.#configs))
      .map((script) => this.#contentsOf(script));
    return this.#contents.some((has) => has(declared));
  }

  /** By its source map; or with none, by the classes in its text that its own source does not declare. */
  #contentsOf(script: Script): (declared: SourceClass) => boolean {
    const mapped = mappedFiles(script, this.#root);
    if (mapped) return ({ file }) => mapped.includes(file);
    const declarations = readFileSync(script.file, 'utf8').matchAll(/\bclass\s+([\w$]+)|\b([\w$]+)\s*=\s*class\b/g);
    const names = new Set(Array.from(declarations, ([, declared, assigned]) => declared ?? assigned));
    const source = sourceByPath(script.file, this.#configs);
    return ({ name }) =>
      names.has(name) && !(source && this.#compilation.classesIn(source).some((own) => own.name === name));
  }

  #identify(inspector: Inspector, target: Class): SourceClass | undefined {
    let declared = this.#declarationOf(inspector, target);
    // A class decorator may have put a subclass, nameless or of the same name, in the class's place.
    for (let at = target; !declared;) {
      const base = Object.getPrototypeOf(at) as Class;
      if (!base.prototype || (ownName(at) && ownName(at) !== ownName(base))) break;
      declared = this.#declarationOf(inspector, (at = base));
    }
    if (declared) this.#classes.set(declared, target);
    return declared;
  }

  #declarationOf(inspector: Inspector, target: Class): SourceClass | undefined {
    const position = inspector.positionOf(target);
    if (!position) return undefined;
    const script = position.script.file;
    const mapped = mappedOrigin(position, this.#root);
    const byPath = sourceByPath(script, this.#configs);
    const types = script.replace(/\.([cm]?)js$/, '.d.$1ts');
    const file =
      isInstalled(script) && existsSync(types) ? types : (mapped?.file ?? byPath ?? this.#plainScript(script, types));
    if (!file) return undefined;
    if (mapped && !isInstalled(script) && mapped.file !== byPath) this.#bundles.add(script);
    if (file === byPath && file !== script && !contains(this.#home, script)) this.#neighbours.set(file, script);
    return this.#pick(
      this.#compilation.classesIn(file),
      target,
      position,
      file === mapped?.file ? mapped.line : undefined,
    );
  }

  /** JavaScript that is its own source, or a workspace package's with its declarations. A build without its sources is neither. */
  #plainScript(script: string, types: string): string | undefined {
    if (types !== script && existsSync(types) && !contains(this.#root, script)) return types;
    return existsSync(script) && !isBuilt(script, this.#configs) ? script : undefined;
  }

  #pick(classes: SourceClass[], target: Class, position: Position, line: number | undefined): SourceClass | undefined {
    const exact = classes.filter(({ name }) => name === ownName(target));
    const named = exact.length > 0 ? exact : classes.filter((declared) => isNamed(declared, ownName(target)));
    if (named.length === 1) return named[0];
    if (line !== undefined && (named.length > 0 || this.#bundles.has(position.script.file))) {
      const candidates = named.length > 0 ? named : classes;
      return candidates.findLast(({ location }) => location!.line <= line) ?? candidates[0];
    }
    // A compiler keeps classes in order, so the third of that name in the script is the third in the source.
    const name = String(ownName(target)).replaceAll(/\W/g, String.raw`\$&`);
    const before = position.before();
    const earlier = before.match(new RegExp(String.raw`\bclass(\s+${name}\b|$)`, 'g')) ?? [];
    return named[earlier.length - 1];
  }
}
