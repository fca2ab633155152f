import { LEGACY, MODERN } from './client.js';
import { measureCommands } from './commands.js';
import { measureInstall } from './install.js';
import { measureServing, measureStart } from './serving.js';
import { atMost, atMostTimes, OURS, shareUnder, timesLess } from './targets.js';
import {
  checkedOrders,
  largeResults,
  lists,
  orders,
  plainOrders,
  reportedOrders,
  restOrders,
  routedOrders,
  silentOrders,
} from './work.js';

const [SDK, NEST, FASTMCP, FLOOR, TSC] = ['SDK', 'mcp-nest', 'fastmcp', 'floor', 'tsc 5.9'];
const [TEN_TOOLS, HUNDRED_METHODS, DISCOVERY] = ['class2mcp, 10 tools', 'class2mcp, 100 methods', 'plugin discovery'];

const servers = (tools, ...labels) => labels.map((label) => ({ label, server: label.toLowerCase(), tools }));
const besideTsc = (project) => [
  { label: OURS, command: 'firstList', project },
  { label: TSC, command: 'tsc', project },
];

const overHttp = { measure: measureServing, transport: 'http', version: MODERN, work: orders };
const [PLAIN, FIRST_RUN] = ['a plain call', 'the first run'];
const besidePlain = (ours) => ({
  ...overHttp,
  extras: true,
  entries: [
    { label: OURS, server: OURS, tools: 10, ...ours },
    { label: PLAIN, server: OURS, tools: 10, work: plainOrders },
  ],
});
const overStdio = { ...overHttp, transport: 'stdio', entries: servers(100, OURS, SDK), targets: [timesLess(1, [SDK])] };
const start = {
  measure: measureStart,
  entries: [...servers(1000, OURS, SDK), { label: 'SDK, 5 tools', server: 'sdk', tools: 5 }],
  targets: [timesLess(1.7, [SDK])],
};

export const ROWS = [
  {
    ...overHttp,
    id: 'call',
    title: '`tools/call`, HTTP, 100 tools',
    entries: servers(100, OURS, NEST, SDK, FLOOR),
    targets: [timesLess(2.5, [NEST]), timesLess(5, [SDK]), atMostTimes(2, FLOOR)],
  },
  {
    ...overHttp,
    id: 'call-single',
    title: 'The same, one call at a time',
    inFlight: 1,
    entries: servers(100, OURS, NEST, SDK, FLOOR),
    targets: [timesLess(2.5, [NEST]), timesLess(5, [SDK]), atMostTimes(2, FLOOR)],
  },
  {
    ...overHttp,
    id: 'call-1000',
    title: '`tools/call`, HTTP, 1,000 tools',
    entries: [...servers(1000, OURS, NEST, SDK), { label: TEN_TOOLS, server: OURS, tools: 10 }],
    targets: [timesLess(15, [SDK]), atMostTimes(1.15, TEN_TOOLS)],
  },
  {
    ...overHttp,
    id: 'call-2025',
    title: '`tools/call`, HTTP, 2025-11-25',
    version: LEGACY,
    entries: servers(100, OURS, FASTMCP, NEST, SDK),
    targets: [timesLess(2, [FASTMCP])],
  },
  {
    ...besidePlain({ work: silentOrders }),
    id: 'context',
    title: 'A call over HTTP whose tool takes `McpContext` and says nothing',
    targets: [atMostTimes(1.3, PLAIN)],
  },
  {
    ...besidePlain({ work: reportedOrders }),
    id: 'progress',
    title: 'A call over HTTP that reports progress once',
    targets: [atMostTimes(2.5, PLAIN)],
  },
  {
    ...besidePlain({ work: plainOrders, signsIn: true }),
    id: 'auth',
    title: 'A call over HTTP with `auth`, and an RS256 token that is used again',
    targets: [],
  },
  {
    ...besidePlain({ work: plainOrders, options: { strayErrors: 'log' } }),
    id: 'stray-errors',
    title: 'A call over HTTP with `strayErrors`, as under `class2mcp serve`',
    targets: [],
  },
  {
    ...overHttp,
    id: 'route',
    title: 'A call through a Nest route, and the same request over REST',
    extras: true,
    controller: true,
    entries: [
      { label: OURS, server: 'class2mcp-nest', tools: 10, work: routedOrders },
      { label: 'REST', server: 'class2mcp-nest', tools: 10, work: restOrders },
    ],
    targets: [],
  },
  { ...overStdio, id: 'stdio', title: '`tools/call`, stdio' },
  { ...overStdio, id: 'stdio-2025', title: '`tools/call`, stdio, 2025-11-25', version: LEGACY },
  {
    ...overHttp,
    id: 'list',
    title: '`tools/list`, HTTP, 100 tools',
    work: lists,
    inFlight: 4,
    entries: servers(100, OURS, NEST, SDK, FLOOR),
    targets: [timesLess(10, [SDK, NEST])],
  },
  {
    ...overHttp,
    id: 'dto',
    title: 'A call with a class-validator DTO, 10 tools',
    work: checkedOrders,
    extras: true,
    entries: servers(10, OURS, NEST, SDK),
    targets: [],
  },
  {
    ...overHttp,
    id: 'large',
    title: 'A call that returns 1 MB, 10 tools',
    work: largeResults,
    extras: true,
    inFlight: 2,
    entries: servers(10, OURS, NEST, SDK, FLOOR),
    targets: [],
  },
  { ...start, id: 'start', title: 'Start to first `tools/list`, stdio, 1,000 tools' },
  { ...start, id: 'start-bundled', title: 'The same start, each contestant bundled by esbuild', bundled: true },
  {
    measure: measureCommands,
    id: 'source',
    title: '`class2mcp list` from source, 1,000 methods in 200 files, writing the cache',
    entries: [...besideTsc({ tools: 1000 }), { label: HUNDRED_METHODS, command: 'firstList', project: { tools: 100 } }],
    targets: [
      timesLess(1, [TSC], 'wall'),
      atMostTimes(10, HUNDRED_METHODS, 'wall'),
      atMostTimes(10, HUNDRED_METHODS, 'memory'),
    ],
  },
  {
    measure: measureCommands,
    id: 'cached',
    title: 'The same `list` again, from the cache',
    entries: [
      { label: OURS, command: 'secondList', project: { tools: 1000 } },
      { label: FIRST_RUN, command: 'firstList', project: { tools: 1000 } },
    ],
    targets: [
      timesLess(2.5, [FIRST_RUN], 'wall'),
      atMostTimes(0.5, FIRST_RUN, 'memory'),
      atMost(0, 'children', 'compiler processes'),
    ],
  },
  {
    measure: measureCommands,
    id: 'example',
    title: '`class2mcp list` on examples/orders',
    entries: besideTsc({ example: 'examples/orders' }),
    targets: [atMostTimes(2, TSC, 'wall')],
  },
  {
    measure: measureCommands,
    id: 'discovery',
    title: '`class2mcp list`, 10 methods, 100 dependencies',
    entries: [
      { label: OURS, command: 'firstList', project: { tools: 10, dependencies: 100 } },
      { label: DISCOVERY, command: 'discovery', project: { tools: 10, dependencies: 100 } },
    ],
    targets: [shareUnder(5, DISCOVERY)],
  },
  {
    measure: measureInstall,
    id: 'install',
    title: 'Install of `@class2mcp/core`',
    targets: [atMost(35, 'disk', 'MB on disk'), atMost(20, 'packages', 'packages')],
  },
];
