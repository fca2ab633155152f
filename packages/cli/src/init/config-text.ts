// The text of the config file that `init` writes.
import type { Review } from './review.js';
import type { Survey } from './survey.js';

const SHOWN_CLASSES = 5;

/** A string literal in single quotes, which also stays on one line inside a comment. */
function literal(text: string): string {
  const escaped = JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'");
  return `'${escaped.replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029')}'`;
}

const list = (items: string[]): string => `[${items.map(literal).join(', ')}]`;
const commented = (lines: string[]): string[] => lines.map((line) => `// ${line}`);

function routeSections({ entry }: Survey, { excluded, confirms }: Review): string[][] {
  const asking = Array.from(confirms, ([label, question]) => `  ${literal(label)}: { confirm: ${literal(question)} },`);
  return [
    ['// Each route of each controller is a tool. "include" narrows that.', `expose: 'routes',`],
    [
      '// This file runs as it is, with no port open. Calls pass through its middleware and guards.',
      `${entry ? '' : '// '}routes: { entry: ${literal(entry ?? 'src/main.ts')} },`,
    ],
    excluded.length > 0
      ? [
          '// Sign-in, token and password routes: a model should not handle credentials.',
          'exclude: [',
          ...excluded.map((label) => `  ${literal(label)},`),
          '],',
        ]
      : [],
    asking.length > 0
      ? [
          '// The person is asked before each DELETE. Names, descriptions and scopes go here too.',
          'tools: {',
          ...asking,
          '},',
        ]
      : [],
  ];
}

function serviceSection({ unserved }: Review, chosen: string[]): string[] {
  const sweep = (names: string[]): string[] => [
    `expose: 'public',`,
    `include: ${list(names.map((name) => `${name}.*`))},`,
  ];
  if (chosen.length > 0)
    return ['// Each public method of these classes is a tool, as is any with @McpTool().', ...sweep(chosen)];
  return commented([
    'A method with @McpTool() is a tool. To serve the public methods of whole classes, with no edit to them:',
    ...sweep(unserved.length > 0 ? unserved.slice(0, SHOWN_CLASSES) : ['OrderService']),
  ]);
}

function loginSection({ signIn }: Review): string[] {
  const { path = '/auth/login', fields = ['email', 'password'] } = signIn ?? {};
  return commented([
    `Lets each person sign in with the application's own account, under "class2mcp serve --port 3001". Install`,
    "@class2mcp/login, and write the route's whole path, with any prefix, and the name that it gives its token.",
    'auth: login({',
    `  url: 'http://127.0.0.1:3001/mcp',`,
    `  fields: ${list(fields)},`,
    '  async signIn(fields, app) {',
    `    const { body } = await app.post(${literal(path)}, fields);`,
    `    return { subject: fields.${fields[0]}, headers: { authorization: \`Bearer \${body.accessToken}\` } };`,
    '  },',
    '}),',
  ]);
}

/** `chosen` are the classes of plain services to serve whole. */
export function configText(survey: Survey, review: Review, chosen: string[]): string {
  const sections = [
    ['// Where the classes are.', `scan: ${list([survey.scan])},`],
    ...(survey.framework ? routeSections(survey, review) : [serviceSection(review, chosen)]),
    commented([
      'Sends a long result in parts, and lets the model choose the fields of a list.',
      'results: { maxChars: 50_000, fields: true },',
    ]),
    commented([
      'A client that cannot show our question is refused. This trusts it to have asked by itself.',
      `confirmFallback: 'client',`,
    ]),
    survey.framework ? loginSection(review) : [],
  ];
  return [
    ...(survey.framework ? [`// import { login } from '@class2mcp/login';`, ''] : []),
    `/** @type {import('@class2mcp/core').McpAppOptions} */`,
    'export default {',
    sections
      .filter((lines) => lines.length > 0)
      .map((lines) => lines.map((line) => `  ${line}`).join('\n'))
      .join('\n\n'),
    '};',
    '',
  ].join('\n');
}
