import type { ProtocolType, SourceType } from '@class2mcp/core/internal';
import { type CheckerSymbol, SymbolFlags } from '../compiler/typescript.js';
import { packageNameOf } from '../project/packages.js';
import { ANY, unsupported } from './walk.js';

const PLATFORM =
  /\/lib\.(es|dom|webworker|decorators|scripthost)[\w.]*\.d\.ts$|\/node_modules\/(@types\/(node|bun|web)|undici-types|bun-types)\//;

const PLATFORM_TYPES = new Map<string, SourceType>([
  ['Date', { kind: 'date' }],
  ['URL', { kind: 'url' }],
  ['Buffer', { kind: 'bytes', as: 'Buffer' }],
  ['Uint8Array', { kind: 'bytes', as: 'Uint8Array' }],
  ['AbortSignal', { kind: 'signal' }],
  ['String', { kind: 'string' }],
  ['Number', { kind: 'number' }],
  ['Boolean', { kind: 'boolean' }],
  ['BigInt', { kind: 'bigint' }],
  ['Object', { kind: 'object', name: 'object', properties: [], rest: ANY }],
  ['Function', unsupported('a function')],
  ['File', { kind: 'object', name: 'File', properties: [], file: true }],
  ['Blob', { kind: 'object', name: 'Blob', properties: [], file: true }],
]);

/** Platform classes whose own properties are their data. */
const RECORDS = new Set(['Stats', 'Dirent', 'Error']);

/** Declared by JavaScript, the DOM or Node, rather than by someone who chose the same name. */
export function isPlatform(symbol: CheckerSymbol | undefined): boolean {
  return symbol?.declarations.some(({ path }) => PLATFORM.test(path)) ?? false;
}

function isFrom(symbol: CheckerSymbol | undefined, packages: RegExp): boolean {
  return symbol?.declarations.some(({ path }) => packages.test(packageNameOf(path) ?? '')) ?? false;
}

export function wellKnownByName(symbol: CheckerSymbol | undefined): SourceType | undefined {
  if (symbol?.name === 'McpContext' && isFrom(symbol, /^(@class2mcp\/core|class2mcp)$/)) return { kind: 'context' };
  return symbol && PLATFORM_TYPES.has(symbol.name) && isPlatform(symbol) ? PLATFORM_TYPES.get(symbol.name) : undefined;
}

/** The SDK infers its types from schemas, which leaves them no name. Their properties still say where they are from. */
function protocolType(properties: Map<string, CheckerSymbol>): ProtocolType | undefined {
  const has = (name: string): boolean => isFrom(properties.get(name), /^@modelcontextprotocol\//);
  if (has('model') || has('maxTokens') || has('toolUseId') || has('action')) return undefined;
  if (has('content')) return has('role') ? 'PromptMessage' : 'CallToolResult';
  if (has('contents')) return 'ReadResourceResult';
  if (has('messages')) return 'GetPromptResult';
  return has('type') && has('annotations') && ['text', 'data', 'resource', 'uri'].some(has)
    ? 'ContentBlock'
    : undefined;
}

export function isObservable(properties: Map<string, CheckerSymbol>): boolean {
  return properties.has('subscribe') && properties.has('pipe');
}

function withArticle(name: string): string {
  return `${/^[AEIO]/.test(name) ? 'an' : 'a'} ${name}`;
}

/** Types that their members give away: the SDK's results, and objects that are behaviour rather than data. */
export function wellKnownByMembers(
  symbol: CheckerSymbol | undefined,
  properties: Map<string, CheckerSymbol>,
): SourceType | undefined {
  const protocol = protocolType(properties);
  if (protocol) return { kind: 'protocol', type: protocol };
  const isMethod = (name: string): boolean => Boolean((properties.get(name)?.flags ?? 0) & SymbolFlags.Method);
  const named = symbol && !symbol.name.startsWith('__') ? withArticle(symbol.name) : undefined;
  if (isObservable(properties)) return unsupported('an Observable');
  if (isMethod('then')) return unsupported('a promise');
  if (isMethod('pipe') && isMethod('on')) return unsupported(named ? `${named}, which is a stream` : 'a stream');
  const isOpaque =
    symbol && named && isPlatform(symbol) && !RECORDS.has(symbol.name) && [...properties.keys()].some(isMethod);
  return isOpaque ? unsupported(named) : undefined;
}
