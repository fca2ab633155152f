// `FormData` is no use here: it rewrites the line ends of a field, and its file names arrive in another encoding.
import { randomUUID } from 'node:crypto';
import { ToolError } from '../../api/errors/tool-error.js';
import { MULTIPART } from '../../catalog/route-call.js';
import type { GivenFile } from '../arguments/file.js';
import type { Pair } from './pairs.js';
import { encodeText } from './value-text.js';

const escape = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;

function dispositionOf(field: string): string {
  if (!/^$|["\\\p{Cc}\p{Cs}]|%(?:22|0A|0D)/iu.test(field)) return `Content-Disposition: form-data; name="${field}"`;
  throw new ToolError(`${JSON.stringify(field)} cannot be the name of a form's field.`);
}

/** A parser that knows `filename*` prefers it, and reads it without guessing at quotes or the encoding. */
function fileNameOf(name: string): string {
  if (/%(?:22|0A|0D)/i.test(name)) {
    throw new ToolError(
      `The file name ${JSON.stringify(name)} has %22, %0A or %0D, which a form's parser would decode.`,
    );
  }
  const plain = `; filename="${name.replaceAll('"', '%22')}"`;
  return /^[ !#$&-~]*$/.test(name)
    ? plain
    : `${plain}; filename*=UTF-8''${encodeText(name).replaceAll(/['()*]/g, escape)}`;
}

/** The fields come first, since an application that streams a file sees only those that came before it. */
export function encodeMultipart(
  fields: Pair[],
  files: [field: string, file: GivenFile][],
): { type: string; content: Buffer } {
  const boundary = `class2mcp-${randomUUID()}`;
  const part = (head: string, content: Buffer): Buffer[] => [
    Buffer.from(`--${boundary}\r\n${head}\r\n\r\n`),
    content,
    Buffer.from('\r\n'),
  ];
  const parts = [
    ...fields.flatMap(([field, text]) => {
      if (/\p{Cs}/u.test(text))
        throw new ToolError(`${field}: holds half of a surrogate pair, which a form cannot carry.`);
      return part(dispositionOf(field), Buffer.from(text));
    }),
    ...files.flatMap(([field, { name, mimeType, bytes }]) =>
      part(`${dispositionOf(field)}${fileNameOf(name)}\r\nContent-Type: ${mimeType}`, bytes),
    ),
  ];
  return {
    type: `${MULTIPART}; boundary=${boundary}`,
    content: Buffer.concat([...parts, Buffer.from(`--${boundary}--\r\n`)]),
  };
}
