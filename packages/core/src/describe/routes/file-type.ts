import { FILE_NAME } from '../../catalog/file-argument.js';
import type { SourceObject, SourceProperty, SourceType } from '../source.js';

function property(name: string, type: SourceType, text: string): SourceProperty {
  return { name, type, optional: name !== 'name', doc: { text, tags: [] }, decorators: [] };
}

/** The type of a file argument, as if the source had declared it. */
export const FILE_TYPE: SourceObject = {
  kind: 'object',
  name: FILE_NAME,
  properties: [
    property('name', { kind: 'string' }, "The file's name, without a folder."),
    property('mimeType', { kind: 'string' }, 'Such as image/png.'),
    property('text', { kind: 'string' }, 'Its content, if that is text. Give this or base64.'),
    property('base64', { kind: 'string' }, 'Its content, in base64.'),
  ],
};
