import { createHash } from 'node:crypto';
import { FUNCTION_NAME } from './rules.js';

const UUID = /^[\da-f]{8}(-?)[\da-f]{4}\1[\da-f]{4}\1[\da-f]{4}\1[\da-f]{12}$/i;
const MAX_LENGTH = 64;
const MAX_LABEL = 24;

export const digest = (...parts: unknown[]): string => createHash('sha256').update(JSON.stringify(parts)).digest('hex');

const labelOf = (id: string): string => (UUID.test(id) ? id.slice(0, 8) : id);

/** A name that every provider takes, and that ends in a hash of `identity`. */
export function hashedName(text: string, ...identity: unknown[]): string {
  const stem = text.replaceAll(/[^\w-]/gu, '_').replace(/^[\d-]/, '_$&');
  return `${stem.slice(0, MAX_LENGTH - 9)}_${digest(...identity).slice(0, 8)}`;
}

function hashedFunctionName(id: string, tool: string, ...salt: number[]): string {
  // A long id gives way, so that the model can still read which tool this is.
  const label = labelOf(id).slice(0, Math.max(MAX_LABEL, MAX_LENGTH - 16 - tool.length));
  return hashedName(`mcp__${label}__${tool}`, id, tool, ...salt);
}

/** A tool's function name when no other is in its way. */
export function functionName(tool: string, id?: string): string {
  const plain = id === undefined ? tool : `mcp__${labelOf(id)}__${tool}`;
  if (FUNCTION_NAME.test(plain)) return plain;
  return id === undefined ? hashedName(tool, tool) : hashedFunctionName(id, tool);
}

export interface ToolAddress {
  serviceName: string;
  toolName: string;
}

/** Gives out function names, and never takes one back: a model may still hold it from an earlier turn. */
export class NameTable {
  readonly #servers = new Map<string, { label: string; ambiguous: boolean; names: Map<string, string> }>();
  readonly #routes = new Map<string, ToolAddress>();

  /** Ids that are given together are judged together, so that the names do not depend on which server answers first. */
  admit(ids: string[]): void {
    const added = ids.filter((id) => !this.#servers.has(id));
    const labels = [...this.#servers.keys(), ...added].map(labelOf);
    for (const id of added) {
      const label = labelOf(id);
      this.#servers.set(id, {
        label,
        ambiguous: labels.indexOf(label) !== labels.lastIndexOf(label),
        names: new Map(),
      });
    }
  }

  nameOf(serviceName: string, toolName: string): string {
    const server = this.#servers.get(serviceName)!;
    let name = server.names.get(toolName);
    if (name !== undefined) return name;
    name = functionName(toolName, serviceName);
    if (server.ambiguous || this.#couldBeAnothers(name, server.label)) name = hashedFunctionName(serviceName, toolName);
    for (let salt = 0; this.#routes.has(name); salt++) name = hashedFunctionName(serviceName, toolName, salt);
    server.names.set(toolName, name);
    this.#routes.set(name, { serviceName, toolName });
    return name;
  }

  route(name: string): ToolAddress | undefined {
    return this.#routes.get(name);
  }

  /** The tool `b__c` of `a` and the tool `c` of `a__b` would both be `mcp__a__b__c`. */
  #couldBeAnothers(name: string, own: string): boolean {
    for (const { label } of this.#servers.values()) {
      if (label !== own && name.startsWith(label, 5) && name.startsWith('__', 5 + label.length)) return true;
    }
    return false;
  }
}
