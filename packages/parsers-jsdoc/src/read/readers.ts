import type { Problem, SourceClass, SourceMethod } from '@class2mcp/core/internal';
import type { Compiler, Unit } from '../compiler/compiler.js';
import { ast, type Node, type SourceFile } from '../compiler/typescript.js';
import { classNodesIn, importers, readClass } from './classes.js';
import { reExportedClasses } from './exports.js';
import { readSignatures } from './methods.js';
import type { ClassNode } from './nodes.js';
import { Reader } from './reader.js';
import { strayMarks } from './stray-marks.js';

function awaits(node: Node): boolean {
  if (ast.isAwaitExpression(node) || (ast.isForOfStatement(node) && node.awaitModifier)) return true;
  return !ast.isFunctionLike(node) && Boolean(node.forEachChild(awaits));
}

/** Reads declarations from whichever program holds their file. One declaration is one object across all of them. */
export class Readers {
  readonly #compiler: Compiler;
  readonly #readers = new WeakMap<Unit, Reader>();
  readonly #classes = new Map<string, SourceClass>();

  constructor(compiler: Compiler) {
    this.#compiler = compiler;
  }

  classesIn(file: string): SourceClass[] {
    const { reader, source } = this.#open(file);
    return source ? classNodesIn(source).map(reader.classOf) : [];
  }

  classesReExportedBy(file: string): SourceClass[] {
    const { reader, source } = this.#open(file);
    return source ? reExportedClasses(reader, source).map(reader.classOf) : [];
  }

  strayMarksIn(file: string): Problem[] {
    const { reader, source } = this.#open(file);
    return source ? strayMarks(reader, source) : [];
  }

  hasTopLevelAwait(file: string): boolean {
    const { source } = this.#open(file);
    return source !== undefined && source.text.includes('await') && awaits(source);
  }

  importerOf(declared: SourceClass): string | undefined {
    return importers.get(declared);
  }

  readSignatures(methods: SourceMethod[]): void {
    readSignatures(methods);
  }

  #open(file: string): { reader: Reader; source: SourceFile | undefined } {
    const unit = this.#compiler.unitOf(file);
    if (!this.#readers.has(unit))
      this.#readers.set(unit, new Reader(unit, (node, reader) => this.#classOf(node, reader)));
    return { reader: this.#readers.get(unit)!, source: unit.program.getSourceFile(file) };
  }

  #classOf(node: ClassNode, reader: Reader): SourceClass {
    const key = `${node.getSourceFile().fileName}:${node.pos}`;
    if (!this.#classes.has(key)) this.#classes.set(key, readClass(node, reader));
    return this.#classes.get(key)!;
  }
}
