import { join } from 'node:path';
import jsdoc from '@class2mcp/parsers-jsdoc';
import { onCleanup } from '../../../test/support/lifetime.js';
import { project } from '../../../test/support/project.js';

/** Writes a project and opens it with the source reader. */
export function open(files, { tsconfig, ...options } = {}) {
  const { dir } = project(files, options);
  const source = jsdoc.openProject({ root: dir, run: 'source', tsconfig: tsconfig && join(dir, tsconfig) });
  onCleanup(() => source.close());
  const scan = (...paths) => source.scan((paths.length > 0 ? paths : ['src']).map((path) => join(dir, path)));
  return { dir, source, scan };
}

export const byName = (items) => Object.fromEntries(items.map((item) => [item.name, item]));

export const failureOf = (promise) =>
  promise.then(
    () => Promise.reject(new Error('It did not fail.')),
    (error) => error,
  );

/** A type in a notation close to TypeScript's. A type inside itself is `^Name`. */
export function show(type, outer = []) {
  if (outer.includes(type)) return `^${type.name ?? type.kind}`;
  const inner = (each) => show(each, [...outer, type]);
  switch (type.kind) {
    case 'string':
      return type.pattern ? `/${type.pattern}/` : 'string';
    case 'enum':
      return `enum(${type.values.map((value, at) => (type.names ? `${type.names[at]}=` : '') + value).join(' ')})`;
    case 'array':
    case 'set':
      return `${type.kind}<${inner(type.items)}>`;
    case 'map':
      return `map<${inner(type.values)}>`;
    case 'tuple': {
      const items = type.items.map((item, at) => inner(item) + (at < type.required ? '' : '?'));
      return `[${[...items, ...(type.rest ? [`...${inner(type.rest)}`] : [])].join(', ')}]`;
    }
    case 'union':
      return type.members.map(inner).join(' | ');
    case 'object': {
      const fields = type.properties.map((each) => `${each.name}${each.optional ? '?' : ''}: ${inner(each.type)}`);
      if (type.rest) fields.push(`[${type.restKeys ?? ''}]: ${inner(type.rest)}`);
      return `${type.class?.name ?? ''}{${fields.join(', ')}}${type.json ? ` as ${inner(type.json)}` : ''}`;
    }
    case 'unsupported':
      return `!${type.what}`;
    default:
      return type.as ?? type.type ?? type.kind;
  }
}
