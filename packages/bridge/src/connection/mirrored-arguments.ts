// Under 2026-07-28, an argument marked with `x-mcp-header` also travels as an HTTP header, for proxies to route by.
import { forEachSubschema, isRecord, valueAt } from '@class2mcp/core/internal';

export const HEADER_KEYWORD = 'x-mcp-header';

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const TYPES: unknown[] = ['string', 'integer', 'boolean'];

export interface MirroredArgument {
  path: string[];
  header: string;
}

/** The marked arguments, or what is wrong with the first mark that the protocol does not allow. */
export function findMirrored(inputSchema: unknown): MirroredArgument[] | string {
  const found = new Map<string, MirroredArgument>();
  let fault: string | undefined;

  function faultOf(header: unknown, type: unknown, isPlain: boolean): string | undefined {
    if (!isPlain) return 'is not on a property that is reached through "properties" alone';
    if (typeof header !== 'string' || !HEADER_NAME.test(header)) return 'is not the name of a header';
    if (!TYPES.includes(type)) return 'is on a property whose type is not string, integer or boolean';
    return found.has(header.toLowerCase()) ? 'names the same header as another' : undefined;
  }

  (function visit(schema: unknown, path: string[], isPlain: boolean): void {
    if (!isRecord(schema) || fault) return;
    if (HEADER_KEYWORD in schema) {
      const header = schema[HEADER_KEYWORD] as string;
      const why = faultOf(header, schema.type, isPlain && path.length > 0);
      if (why) fault = `The ${HEADER_KEYWORD} of ${path.length > 0 ? `"${path.join('.')}"` : 'the input'} ${why}.`;
      else found.set(header.toLowerCase(), { path, header });
    }
    forEachSubschema(schema, (child, keyword, key) =>
      visit(child, typeof key === 'string' ? [...path, key] : path, isPlain && keyword === 'properties'),
    );
  })(inputSchema, [], true);
  return fault ?? [...found.values()];
}

/** Why clients would leave out a tool with this input for its `x-mcp-header`, if they would. */
export function invalidHeaderAnnotation(inputSchema: unknown): string | undefined {
  const found = findMirrored(inputSchema);
  return typeof found === 'string' ? found : undefined;
}

function encode(text: string): string {
  const isSafe = /^[!-~](?:[\t -~]*[!-~])?$/.test(text) && !(text.startsWith('=?base64?') && text.endsWith('?='));
  return isSafe ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}

export function mirroredHeaders(mirrored: MirroredArgument[], args: object): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const { path, header } of mirrored) {
    const value = valueAt(args, path) as string | number | boolean | null | undefined;
    if (value !== undefined && value !== null) headers[`Mcp-Param-${header}`] = encode(String(value));
  }
  return headers;
}
