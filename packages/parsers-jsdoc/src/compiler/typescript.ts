// The only module that imports the compiler, whose API changes between versions.
import { all, type APIRequestGenerator } from 'typescript/sync';

export { type FileSystemCallbacks, serverFS } from 'typescript/fs';
export * as ast from 'typescript/ast';
export { type Node, NodeFlags, type SourceFile, SyntaxKind } from 'typescript/ast';
export {
  API,
  type Checker,
  type Diagnostic,
  ElementFlags,
  type IndexInfo,
  JsxEmit,
  ModuleKind,
  ModuleResolutionKind,
  ObjectFlags,
  type Program,
  type RawCompilerOptions,
  ScriptTarget,
  type Signature,
  type Symbol as CheckerSymbol,
  SymbolFlags,
  type Type,
  TypeFlags,
  TypeFormatFlags,
  type TypeReference,
} from 'typescript/sync';

/** Work that asks the compiler's process questions. Tasks that run side by side share their round trips. */
export type Task<T> = APIRequestGenerator<T>;

/** Runs a task for each item, side by side. */
export function* each<T, R>(items: readonly T[], task: (item: T, index: number) => Task<R>): Task<R[]> {
  if (items.length <= 1) return items.length === 0 ? [] : [yield* task(items[0]!, 0)];
  return (yield* all(...items.map(task))) as R[];
}

export { all as together };
