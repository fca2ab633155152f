import * as z from 'zod';

const isFunction = (value: unknown): boolean => typeof value === 'function';
const isObject = (value: unknown): boolean => isFunction(value) || (typeof value === 'object' && value !== null);

const code = z.custom(isFunction, 'expected a function, which only code can give');
const live = z.custom(isObject, 'expected an object that only code can give');
const word = z.string().min(1);
const words = z.array(word);
const count = z.int().positive();
const url = z.url({ protocol: /^https?$/, error: 'expected an http or https URL' });
/** The longest that a Node timer waits. */
const milliseconds = count.max(2 ** 31 - 1);

const plugin = z.union(
  [word, z.literal(false), z.strictObject({ from: word, options: z.record(z.string(), z.unknown()) }).partial()],
  'expected a path, { from, options } or false',
);

/** Checks options from any source, and is published as `config.schema.json`. */
export const optionsSchema = z
  .strictObject({
    $schema: z.string(),
    name: word.describe("The server's name. By default, package.json's."),
    version: word.describe("The server's version. By default, package.json's."),
    instructions: z.string().describe('How a model should use the server.'),
    enabled: z.boolean().describe('false serves nothing and says so.'),
    services: z.array(z.custom(isObject, 'expected a class or an instance, which only code can give')),
    scan: words.describe('Files, folders or globs to read classes from, relative to this file.'),
    catalog: live,
    expose: z.enum(['marked', 'routes', 'public']).describe('Which unmarked methods are tools: none, routes or all.'),
    include: words.describe('Globs on Class.method that narrow a sweep.'),
    exclude: words.describe('Globs on Class.method that are never exposed.'),
    naming: z.enum(['class_method', 'method']).describe("class_method in snake case, or the method's name as written."),
    parsers: z
      .strictObject({ description: words, parameter: words })
      .partial()
      .describe("The order of each chain, by parser id. '...' stands for the parsers that are not listed."),
    plugins: z.record(z.string(), plugin).describe('By id: a path, { from, options }, or false to switch one off.'),
    errors: z.enum(['masked', 'exposed']).describe('exposed shows the model the message of every error.'),
    tsconfig: word.describe('The path of the tsconfig.json to use, relative to this file.'),
    resolve: code,
    middleware: z.array(code),
    routes: z
      .strictObject({
        app: live,
        url: url.describe('Where the application listens.'),
        prefix: z.string().describe("What comes before each route's path."),
        forwardHeaders: words.describe("More of the caller's headers to pass on."),
        headers: code,
      })
      .partial()
      .describe('The application whose controllers are served.'),
    auth: z
      .strictObject({
        issuer: url.describe('The authorisation server.'),
        resource: url.describe("This server's public URL, which is the audience of its tokens."),
        jwksUrl: url.describe("Where the issuer's keys are. By default, found from its metadata.").optional(),
        verify: code.optional(),
      })
      .describe('Makes the server an OAuth resource server.'),
    limits: z
      .strictObject({
        maxMessageBytes: count,
        maxDepth: count,
        maxResultBytes: count,
        timeoutMs: milliseconds,
        rate: z.strictObject({ calls: count, perMs: milliseconds }).describe('For each caller.'),
      })
      .partial()
      .describe('What one message, call or caller may cost.'),
    visible: code,
    textCopy: z.boolean().describe('false sends a structured result without the same JSON as text.'),
    trustProxy: z.int().nonnegative().describe("How many proxies' X-Forwarded-For to believe."),
    allowedHosts: words.describe('The Host headers to answer. By default, loopback only.'),
    allowedOrigins: words.describe('The web origins to answer. By default, loopback only.'),
    legacySessions: z.boolean().describe('Keeps sessions for 2025 HTTP clients, so that they can be asked questions.'),
    stateKey: z
      .union([word, z.instanceof(Uint8Array)], 'expected a string or bytes')
      .describe('Signs state between rounds. Several nodes need the same one.'),
    store: live,
    search: z.boolean().describe('Lists search_tools and call_tool in place of the tools.'),
  })
  .partial();
