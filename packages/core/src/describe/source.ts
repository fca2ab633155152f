import type { Problem } from '../api/errors/problem.js';
import type { Class, Json, JsonSchema } from '../api/json.js';
import type { Leaf, ListOf, MapOf, TupleOf, UnionOf } from '../catalog/shape.js';
import type { DecoratorUse, Source } from '../api/parser.js';

/** A type as the compiler resolves it. One type is one object, so a recursive type is a cycle. */
export type SourceType =
  | Leaf
  | SourceObject
  | ListOf<SourceType>
  | MapOf<SourceType>
  | TupleOf<SourceType>
  | UnionOf<SourceType>
  /** `McpContext` and `AbortSignal`. */
  | { kind: 'context' }
  | { kind: 'signal' }
  /** `what` ends the sentence "It is …": `a function`, `the type Gone, which does not resolve`. */
  | {
      kind: 'unsupported';
      what: string;
      unresolved?: true;
      /** For an object that is behaviour, such as a request: the type of one of its members. */
      memberType?(name: string): SourceType | undefined;
    };

/** What the source reader gives for each `DecoratorUse`. */
export interface SourceDecorator extends DecoratorUse {
  /** For one of the project's own: the functions that it uses, through others of the project too. Not enumerable. */
  readonly calls?: SourceDecorator[];
  /** For one of the project's own: whether its code puts a function in a method's place. Not enumerable. */
  readonly wraps?: boolean;
  /** How the source names it, such as `auth.user`, if that is not its `name`. Not enumerable. */
  readonly spelled?: string;
}

export interface SourceObject {
  kind: 'object';
  name?: string;
  /** Without a class's methods and its private, protected and static members. */
  properties: SourceProperty[];
  /** An index signature's type. `object` and `{}` have `any`. */
  rest?: SourceType;
  /** The pattern that an index signature's keys match, if not all strings do. */
  restKeys?: string;
  class?: SourceClass;
  /** What its `toJSON` returns, which a result sends in its place. It may be this very object. */
  json?: SourceType;
  /** A library's value class, such as `Decimal`. It is sent as text, and its properties cannot build it. */
  opaque?: true;
  /** The platform's `File` or `Blob`. */
  file?: true;
  /** The list that its class extends. It is taken as that, unless the class stands for a schema. */
  base?: SourceType;
  /** The names of its class's static members, inherited ones too. */
  staticNames?(): string[];
  /** It was read from a schema, and not from the source. */
  fromSchema?: true;
  /** It is a part of a route's request. */
  requested?: true;
  /** What one tool's `args` say of its properties. */
  argPaths?: ArgPath[];
}

/** A key of `args` that leads to a property. */
export interface ArgPath {
  key: string;
  /** The names that are left to follow. */
  steps: string[];
  parser: string;
  answers: [field: string, value: unknown][];
  /** The keys of this tool that have led to a property so far. */
  found: Set<string>;
}

/** What a schema says of a value besides its type. */
export interface Stated {
  keywords: JsonSchema;
  /** A library wrote the schema, and may mean more by a pattern or a format than JSON Schema can say. */
  approximate: boolean;
}

interface SourceValue extends Source {
  name: string;
  /** Has an `undefined` member where that is written, but none for a `?`. */
  type: SourceType;
  /** It has a `?` or an initialiser. */
  optional: boolean;
  /** Its initialiser, if that is a constant. */
  default?: Json;
  /** Where its type was read from a schema. */
  stated?: Stated;
}

export interface SourceProperty extends SourceValue {
  /** A getter with no setter: never taken. */
  getter?: true;
  /** A getter, a setter or both on a class's prototype, which `JSON.stringify` passes over. */
  accessor?: true;
  /** The class that declares it, where the object is no class: `Partial<User>`, `Pick<User, 'id'>`, a spread. */
  declaredIn?: SourceClass;
}

/** Its `doc` holds the method's `@param` text for it. */
export interface SourceParameter extends SourceValue {
  rest?: true;
  /** Its type is then an object of its own, whose properties carry the pattern's defaults and `@param` texts. */
  destructured?: true;
}

export interface SourceSignature {
  parameters: SourceParameter[];
  /** Declared or inferred, and awaited. For an Observable, its item. */
  result: SourceType;
}

/** A method, or a property that holds a function. `doc` is inherited from a base class or interface if it has none. */
export interface SourceMethod extends Source {
  name: string;
  kind: 'method' | 'property' | 'accessor';
  visibility: 'public' | 'protected' | 'private';
  static: boolean;
  /** The class whose body declares it. */
  declaredIn: SourceClass;
  /** As they are written, without asking for types. */
  parameterNames?(): (string | undefined)[];
  /** As the served class has it, with its type arguments filled in. Only asked of methods that are served. */
  signature(): SourceSignature;
}

/** One declaration is one object. */
export interface SourceClass extends Source {
  name: string;
  /** The absolute path of the file that declares it. */
  file: string;
  /** What `file` exports it as, or with `specifier` what that module does. None if it is not exported. */
  exportName?: string;
  /** For a class of another package: the module to import it from. */
  specifier?: string;
  abstract: boolean;
  base?: SourceClass;
  /** The names of its constructor's parameters, which it may have inherited. */
  constructorParameters(): string[];
  /** Whether that constructor has parameters, and needs none of them. */
  hasOptionalArguments?(): boolean;
  /** The type of its instances. */
  instanceType?(): SourceType;
  /** Its own and inherited ones, in source order. */
  methods(): SourceMethod[];
}

/** A user's TypeScript project. Each function throws a `ProjectError` for a fault in it. */
export interface SourceProject {
  /**
   * The classes, exported or not, that these files, folders and globs (all absolute) declare. Runs nothing. A path that
   * matches no file is an error, and so is a syntax error.
   */
  scan(paths: string[]): Promise<SourceClass[]>;
  /** A warning for each mark in the scanned files that is on something other than a method of a class. */
  strayMarks(): Problem[];
  /** Reads these methods' signatures in one go, which is several times faster than each `signature()` by itself. */
  readSignatures(methods: SourceMethod[]): void;
  /** The declaration of each running class, where the project has it. */
  identify(classes: Class[]): Promise<(SourceClass | undefined)[]>;
  /** Runs the file that exports a class, unless it has run. None if the class cannot be imported. */
  importClass(declared: SourceClass): Promise<Class | undefined>;
  /** Runs a config file or a local plugin, in TypeScript or JavaScript, and gives its exports. */
  importFile(file: string): Promise<Record<string, unknown>>;
  /** Runs an application's entry file as the main module. It may never settle. */
  runMain(file: string): Promise<void>;
  /** The specifier by which the TypeScript file `from` imports a class, under the project's module resolution. */
  importSpecifier(declared: SourceClass, from: string): string;
  /** Ends the compiler. Files that the user's code imports later still load. */
  close(): Promise<void>;
}

export interface SourceProjectOptions {
  /** The folder of the config file, or else the working directory. */
  root: string;
  /** An absolute path. Without it, the nearest tsconfig.json, or defaults. */
  tsconfig?: string;
  /**
   * `source` runs TypeScript files through the loader. `auto` takes the files that this process already runs from
   * (compiled output, or the sources under another loader), and falls back on `source`.
   */
  run: 'source' | 'auto';
  /** Keeps what the compiler says under node_modules/.cache, for the next start. */
  cache?: boolean;
  /** Runs each file in place of the loader, for a test runner that keeps its own modules. */
  importFile?(this: void, file: string): Promise<Record<string, unknown>>;
}

/** The hook that makes a plugin the source reader. Opening is free: the compiler starts on first use. */
export interface SourceReader {
  openProject(options: SourceProjectOptions): SourceProject;
}
