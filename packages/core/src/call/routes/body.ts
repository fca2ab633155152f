// Writes a request's body in the form that the application reads.
import { ToolError } from '../../api/errors/tool-error.js';
import { type Awaitable, isRecord } from '../../api/json.js';
import { FORM, MULTIPART, type RouteCall } from '../../catalog/route-call.js';
import { type FileArgument, fileOf, type GivenFile } from '../arguments/file.js';
import { once } from '../awaitable.js';
import { parseBodyWith } from './body-parsers.js';
import { encodeMultipart } from './multipart.js';
import { encodePairs, type Pair, pairsOf } from './pairs.js';
import type { RequestParts } from './request-parts.js';

export interface Body {
  type: string;
  content: string | Buffer;
}

/** What is known of how the application reads bodies. */
export interface BodyReader {
  /** The functions that the request passes on its way to the method. */
  middleware: unknown[];
  /** Its multipart parser reads the field `a[b]` as an object. */
  nestsFields: boolean;
}

export type BodyWriter = (parts: RequestParts, route: RouteCall) => Awaitable<Body | undefined>;

const JSON_TYPE = 'application/json';
const TEXT_TYPE = 'text/plain; charset=utf-8';

const isJson = (mediaType: string | undefined): boolean => /[/+]json$/.test(mediaType ?? '');

function fieldsOf({ body = {}, styleOfField }: RequestParts, nested: boolean): Pair[] {
  if (!isRecord(body)) throw new ToolError('The body is sent as a form, so it must be an object.');
  return Object.entries(body).flatMap(([key, value]) =>
    pairsOf(key, { argument: key, value, style: styleOfField(key) }, nested),
  );
}

function filesOf({ files }: RequestParts): [string, GivenFile][] {
  return files.flatMap(([field, given]) =>
    [given].flat().map((file): [string, GivenFile] => [field, fileOf(file as FileArgument)]),
  );
}

export function createBodyWriter({ middleware, nestsFields }: BodyReader): BodyWriter {
  const nestsForms = once(async () => {
    const parsed = await parseBodyWith(middleware, FORM, 'a%5Bb%5D=c');
    return isRecord(parsed) && isRecord(parsed['a']);
  });
  const readsString = once(async () => ({
    asJson: (await parseBodyWith(middleware, JSON_TYPE, '"a"')) === 'a',
    asText: (await parseBodyWith(middleware, TEXT_TYPE, 'a')) !== undefined,
  }));

  /** JSON parsers take only an object or an array unless told otherwise, so text is the default. */
  const writeString = async (text: string, mediaType: string | undefined): Promise<Body> => {
    if (mediaType && !isJson(mediaType)) return { type: `${mediaType}; charset=utf-8`, content: text };
    const { asJson, asText } = await readsString();
    const prefersJson = asJson === asText ? mediaType !== undefined : asJson;
    return prefersJson
      ? { type: mediaType ?? JSON_TYPE, content: JSON.stringify(text) }
      : { type: TEXT_TYPE, content: text };
  };
  const writeForm = async (parts: RequestParts): Promise<Body> => ({
    type: FORM,
    content: encodePairs(fieldsOf(parts, await nestsForms())),
  });

  return (parts, { mediaType }) => {
    const { body, files } = parts;
    if (files.length > 0 || mediaType === MULTIPART) {
      return encodeMultipart(fieldsOf(parts, nestsFields), filesOf(parts));
    }
    if (body === undefined) return undefined;
    if (typeof body === 'string') return writeString(body, mediaType);
    if (mediaType === FORM) return writeForm(parts);
    return { type: isJson(mediaType) ? mediaType! : JSON_TYPE, content: JSON.stringify(body) };
  };
}
