import { shorten } from '../../schema/issues.js';
import { isBase64 } from '../../schema/wire-forms.js';
import { InvalidArguments } from '../registry.js';

/** A file argument that has passed the schema. */
export interface FileArgument {
  name?: string;
  mimeType?: string;
  text?: string;
  base64?: string;
  path?: string;
}

export interface GivenFile {
  name: string;
  mimeType: string;
  bytes: Buffer;
}

const TOKEN = "[\\w!#$%&'*+.^`|~-]+";
const MIME_TYPE = new RegExp(`^${TOKEN}/${TOKEN}(?: ?;[ -~]*)?$`);
/** Parsers cut a name at its last slash, and an application may build a path from it. */
const NOT_A_NAME = /^\.{0,2}$|[/\\\p{Cc}\p{Cs}]/u;
const MAX_LENGTH = 255;

function faultOf({ name = '', mimeType, text, base64 }: FileArgument): string | undefined {
  if ((text === undefined) === (base64 === undefined)) return 'needs either `text` or `base64`';
  if (NOT_A_NAME.test(name) || name.length > MAX_LENGTH) {
    return `needs a \`name\` of 1 to ${MAX_LENGTH} characters, with no slash or control character`;
  }
  if (mimeType !== undefined && (mimeType.length > MAX_LENGTH || !MIME_TYPE.test(mimeType))) {
    return 'has a `mimeType` that is not of the form type/subtype';
  }
  if (text !== undefined) return /\p{Cs}/u.test(text) ? 'has half of a surrogate pair in its `text`' : undefined;
  return isBase64(base64) ? undefined : 'has a `base64` that is not base64';
}

/** The file that an argument gives. Throws `InvalidArguments` for what its schema cannot say. */
export function fileOf(given: FileArgument): GivenFile {
  const fault = faultOf(given);
  const { name = '', mimeType, text, base64 } = given;
  if (fault) throw new InvalidArguments(`The file ${JSON.stringify(shorten(name, 80))} ${fault}.`);
  return text === undefined
    ? { name, mimeType: mimeType ?? 'application/octet-stream', bytes: Buffer.from(base64!, 'base64') }
    : { name, mimeType: mimeType ?? 'text/plain', bytes: Buffer.from(text) };
}
