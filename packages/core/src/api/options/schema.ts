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

const flag = z.boolean();
const json = z.record(z.string(), z.json());

export const iconsSchema = z.array(
  z.strictObject({
    src: word,
    mimeType: word.optional(),
    sizes: words.optional(),
    theme: z.enum(['light', 'dark']).optional(),
  }),
);

/** What `@McpTool`, `@McpResource` and `@McpPrompt` all take. */
export const wordingShape = {
  name: z.string(),
  title: z.string(),
  description: z.string(),
  scopes: words,
  meta: json,
  icons: iconsSchema,
};

/** The options of `@McpTool` that the decorator and the config take in the same form. */
export const toolShape = {
  ...wordingShape,
  readOnlyHint: flag,
  destructiveHint: flag,
  idempotentHint: flag,
  openWorldHint: flag,
  mimeType: z.string(),
  confirm: z.string(),
  timeoutMs: z.number().positive(),
  task: z.union([flag, z.literal('required')], 'expected true, false or "required"'),
  partial: flag,
};

const argument = z.strictObject({ name: z.string(), description: z.string(), required: flag, schema: json }).partial();

const tool = z
  .strictObject({
    ...toolShape,
    args: z.record(
      z.string(),
      z.union([z.string(), argument], 'expected text, or { name, description, required, schema }'),
    ),
    input: json,
    output: json,
    exposed: flag.describe('true makes the method a tool, and false keeps it out.'),
    ignoreFindings: words.describe('The codes of the findings of class2mcp check that do not apply to it.'),
  })
  .partial();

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
    icons: iconsSchema.describe("The server's icons."),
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
    tools: z.record(z.string(), tool).describe('By Class.method or a glob: what @McpTool would say.'),
    ignoreDecorators: words.describe('Decorators that sound like guards or routes, but that a direct call may skip.'),
    headerArguments: words.describe("The headers that a route's tool may take as arguments."),
    resolve: code,
    middleware: z.array(code),
    routes: z
      .strictObject({
        app: live,
        entry: z.union([word, code], 'expected a path or a function').describe("The application's own entry file."),
        port: z.int().min(0).max(65_535).describe('With entry: the port that the server with the routes asks for.'),
        mount: flag.describe("With entry: answers /mcp on the application's own port."),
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
        audience: z
          .union([word, words], 'expected text or a list')
          .describe('What aud may be, besides resource.')
          .optional(),
        scopeClaims: words
          .describe('The claims that hold scopes, as dotted paths. By default, scope and scp.')
          .optional(),
        verify: code.optional(),
      })
      .describe('Makes the server an OAuth resource server.'),
    limits: z
      .strictObject({
        maxMessageBytes: count,
        maxDepth: count,
        maxResultBytes: count,
        timeoutMs: milliseconds,
        maxCalls: count,
        maxHeldBytes: count,
        rate: z.strictObject({ calls: count, perMs: milliseconds }).describe('For each caller.'),
      })
      .partial()
      .describe('What one message, call or caller may cost.'),
    results: z
      .strictObject({
        maxChars: count.describe('A longer result is sent in parts.'),
        fields: flag.describe('A tool whose result holds an array of objects takes the paths to keep.'),
      })
      .partial()
      .describe('Makes results fit a model.'),
    tasks: z.strictObject({ waitMs: milliseconds, ttlMs: milliseconds, queue: live }).partial().describe('Long calls.'),
    files: z.strictObject({ folder: word }).describe('Lets the owner of the process give a file by its path.'),
    unknownArguments: z.enum(['refuse', 'ignore']).describe('ignore drops unknown top-level keys.'),
    confirmFallback: z
      .enum(['refuse', 'client'])
      .describe('client trusts a client that cannot be asked to have asked.'),
    strayErrors: z.enum(['log']).describe('log outlives an error that a call throws from a timer or a listener.'),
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
