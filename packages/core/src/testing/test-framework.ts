import { deepStrictEqual, match, ok } from 'node:assert';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { messageOf } from '../api/errors/problem.js';
import type { McpAppOptions } from '../api/options/options.js';
import { createMcpApp } from '../create-app.js';

/** Calls the tool of one method of the sample application, with or without its password. */
type Call = (method: string, args: Record<string, unknown>, password?: string) => Promise<CallToolResult>;

/** Would break a path, a query or a quoted header that is put together carelessly. */
const AWKWARD = 'a b&c=d+é%41';

const textOf = ({ content: [first] }: CallToolResult): string => (first?.type === 'text' ? first.text : '');

function gives(result: CallToolResult, expected: object): void {
  ok(!result.isError, `The call failed: ${textOf(result)}`);
  deepStrictEqual(JSON.parse(textOf(result)), expected);
}

const CHECKS = {
  async guard(call: Call) {
    for (const password of [undefined, 'herring']) {
      const result = await call('secret', {}, password);
      ok(result.isError, 'A caller without the password got past the guard.');
      match(textOf(result), /^HTTP 40[13]/);
    }
    gives(await call('secret', {}, 'swordfish'), { secret: true });
  },
  async rival(call: Call) {
    const result = await call('one', { id: 'rival' });
    ok(result.isError && /another route/.test(textOf(result)), `A value reached another route: ${textOf(result)}`);
  },
  path: async (call: Call) => gives(await call('one', { id: AWKWARD }), { id: AWKWARD }),
  query: async (call: Call) => gives(await call('search', { word: AWKWARD }), { word: AWKWARD }),
  body: async (call: Call) => gives(await call('create', { name: AWKWARD }), { name: AWKWARD }),
  header: async (call: Call) => gives(await call('tagged', { 'x-tag': 'a b; c' }), { tag: 'a b; c' }),
  async file(call: Call) {
    const file = { name: 'note.txt', text: AWKWARD };
    gives(await call('upload', { file }), file);
  },
};

export interface FrameworkTestOptions extends McpAppOptions {
  /** The kinds of input that the framework does not have. */
  skip?: ('header' | 'file')[];
}

/**
 * Holds a framework's plugin to the contract: a guard holds, a rival route is refused, and each kind of input arrives.
 * The options name a sample application in that framework, with the routes that docs/guides/frameworks.md lists.
 * Resolves to the names of the checks that ran, or rejects with all that failed.
 *
 * @example
 * ```ts
 * it('keeps the contract', () => testFramework({ scan: ['test/sample.ts'], routes: { app: createSample } }));
 * ```
 */
export async function testFramework({ skip = [], ...options }: FrameworkTestOptions): Promise<string[]> {
  let authorization: string | undefined;
  const app = await createMcpApp({
    ...options,
    expose: 'routes',
    naming: 'method',
    exclude: ['*.rival'],
    headerArguments: skip.includes('header') ? undefined : ['x-tag'],
    routes: { ...options.routes, headers: (): Record<string, string> => (authorization ? { authorization } : {}) },
  });
  const call: Call = (method, args, password) => {
    authorization = password && `Bearer ${password}`;
    return app.call(method, args);
  };
  const checks = Object.entries(CHECKS).filter(([name]) => !(skip as string[]).includes(name));
  const failures: string[] = [];
  for (const [name, check] of checks) {
    await check(call).catch((error: unknown) => failures.push(`${name}: ${messageOf(error)}`));
  }
  await app.close();
  ok(
    failures.length === 0,
    `The framework fails ${failures.length} of ${checks.length} checks.\n${failures.join('\n')}`,
  );
  return checks.map(([name]) => name);
}
