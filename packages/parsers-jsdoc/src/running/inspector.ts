import type { Debugger, Runtime, Session } from 'node:inspector';
import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Class } from '@class2mcp/core/internal';

/** A file that this process has compiled. */
export interface Script {
  id: string;
  file: string;
  sourceMapUrl?: string;
}

/** Where a class's code is. Lines and columns count from 0. */
export interface Position {
  script: Script;
  line: number;
  column: number;
  /** The script's text up to there. */
  before(): string;
}

const HANDOVER = '__class2mcpInspected';
const holder = globalThis as Record<string, unknown>;

function fileOf(url: string): string | undefined {
  if (url.startsWith('file:')) return fileURLToPath(url);
  return isAbsolute(url) ? url : undefined;
}

/** Asks V8 about this process, through a session that opens no port and answers at once. */
export class Inspector {
  readonly scripts = new Map<string, Script>();
  readonly #session: Session;

  private constructor(session: Session) {
    this.#session = session;
    session.connect();
    session.on('Debugger.scriptParsed', ({ params: { scriptId: id, url, sourceMapURL } }) => {
      const file = fileOf(url);
      if (file) this.scripts.set(id, { id, file, sourceMapUrl: sourceMapURL || undefined });
    });
    this.#post('Debugger.enable');
  }

  /** None in a Node that was built or started without the inspector. */
  static use<T>(work: (inspector: Inspector) => T): T | undefined {
    let inspector: Inspector;
    try {
      inspector = new Inspector(new (process.getBuiltinModule('node:inspector').Session)());
    } catch {
      return undefined;
    }
    try {
      return work(inspector);
    } finally {
      delete holder[HANDOVER];
      inspector.#session.disconnect();
    }
  }

  positionOf(target: Class): Position | undefined {
    const { internalProperties = [] } = this.#post<Runtime.GetPropertiesReturnType>('Runtime.getProperties', {
      objectId: this.#idOf(target),
      ownProperties: true,
    });
    const found = internalProperties.find(({ name }) => name === '[[FunctionLocation]]')?.value?.value as
      | Debugger.Location
      | undefined;
    const script = found && this.scripts.get(found.scriptId);
    if (!script) return undefined;
    const { lineNumber: line, columnNumber: column = 0 } = found;
    const before = (): string => {
      const lines = this.#post<Debugger.GetScriptSourceReturnType>('Debugger.getScriptSource', {
        scriptId: script.id,
      }).scriptSource.split('\n');
      return [...lines.slice(0, line), lines[line]?.slice(0, column + 'class'.length)].join('\n');
    };
    return { script, line, column, before };
  }

  /** Every class on the heap. V8's own function that sets a class's fields has its name, but no prototype. */
  liveClasses(): Class[] {
    const { objects } = this.#post<Runtime.QueryObjectsReturnType>('Runtime.queryObjects', {
      prototypeObjectId: this.#idOf(Function.prototype),
    });
    this.#post('Runtime.callFunctionOn', {
      objectId: objects.objectId,
      functionDeclaration: `function () { globalThis.${HANDOVER} = this; }`,
    });
    return (holder[HANDOVER] as unknown[]).filter(
      (value) => typeof value === 'function' && Object.hasOwn(value, 'prototype'),
    ) as Class[];
  }

  #idOf(value: object): string | undefined {
    holder[HANDOVER] = value;
    return this.#post<Runtime.EvaluateReturnType>('Runtime.evaluate', { expression: `globalThis.${HANDOVER}` }).result
      .objectId;
  }

  #post<T>(method: string, parameters: object = {}): T {
    let outcome: { error: Error | null; result?: object } | undefined;
    this.#session.post(method, parameters, (error, result) => (outcome = { error, result }));
    if (!outcome || outcome.error) throw outcome?.error ?? new Error(`The inspector did not answer ${method}.`);
    return outcome.result as T;
  }
}
