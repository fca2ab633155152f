import type { Doc } from '@class2mcp/core';
import type { SourceParameter, SourceProperty, SourceType } from '@class2mcp/core/internal';
import { ast } from '../compiler/typescript.js';
import { type ParamTag, paramTags } from '../docs/comment.js';
import { defaultOf } from '../read/constants.js';
import { decoratorsOf } from '../read/decorators.js';
import { ownDoc } from '../read/docs.js';
import { locationOf, nameOf, withLazy } from '../read/nodes.js';
import type { Reader } from '../read/reader.js';
import { withAliasDoc } from './alias-docs.js';

/** The tags below `name`, with that much taken off their names. */
function below(tags: ParamTag[], name: string): ParamTag[] {
  return tags
    .filter((tag) => tag.name.startsWith(`${name}.`))
    .map((tag) => ({ ...tag, name: tag.name.slice(name.length + 1) }));
}

function withText(doc: Doc | undefined, tags: ParamTag[], name: string): Doc | undefined {
  const text = tags.find((tag) => tag.name === name && tag.text)?.text;
  return text ? { text, tags: doc?.tags ?? [] } : doc;
}

function elementsOf(pattern: ast.Node | undefined): Map<string | undefined, ast.BindingElement> {
  const elements = pattern && ast.isObjectBindingPattern(pattern) ? [...pattern.elements] : [];
  const named = elements.filter((element) => !element.dotDotDotToken);
  return new Map(named.map((element) => [nameOf({ name: element.propertyName ?? element.name } as never), element]));
}

/** A copy of a type for one parameter, with what its `@param a.b` tags and its pattern say of the properties. */
function annotated(reader: Reader, type: SourceType, tags: ParamTag[], pattern?: ast.Node): SourceType {
  const elements = elementsOf(pattern);
  if (tags.length === 0 && elements.size === 0) return type;
  if (type.kind === 'array') return { ...type, items: annotated(reader, type.items, tags) };
  if (type.kind === 'union')
    return { ...type, members: type.members.map((member) => annotated(reader, member, tags, pattern)) };
  if (type.kind !== 'object') return type;
  const properties = type.properties.map((property): SourceProperty => {
    const element = elements.get(property.name);
    const constant = defaultOf(reader, element?.initializer);
    return {
      ...property,
      type: annotated(reader, property.type, below(tags, property.name), element?.name),
      doc: withText((element && ownDoc(element)) ?? property.doc, tags, property.name),
      optional: property.optional || Boolean(element?.initializer),
      ...(constant !== undefined && { default: constant }),
    };
  });
  return { ...type, properties };
}

/** A pattern has no name, so it takes that of the `@param` in its position. */
function namesOf(nodes: ast.ParameterDeclaration[], tags: ParamTag[]): string[] {
  const written = nodes.map(nameOf);
  const bound = nodes.flatMap((node) => [...elementsOf(node.name).keys()]);
  const tagged = new Set(tags.map((tag) => tag.name.split('.')[0]!));
  const spare = [...tagged].filter((name) => name && !written.includes(name) && !bound.includes(name));
  return written.map((name, index) => name ?? spare.shift() ?? `arg${index + 1}`);
}

/** Adds what the source says of each parameter. The types' own properties are filled in later, hence the getter. */
export function describeParameters(
  reader: Reader,
  nodes: ast.ParameterDeclaration[],
  values: Pick<SourceParameter, 'type' | 'optional'>[],
  doc: Doc | undefined,
): SourceParameter[] {
  const tags = paramTags(doc);
  const names = namesOf(nodes, tags);
  return nodes.map((node, index) => {
    const name = names[index]!;
    const { type, optional } = values[index]!;
    const destructured = ast.isObjectBindingPattern(node.name) && type.kind === 'object';
    const bare = destructured ? tags.filter((tag) => !names.includes(tag.name.split('.')[0]!)) : [];
    const parameter: SourceParameter = withLazy(
      {
        name,
        optional,
        doc: withAliasDoc(reader, withText(ownDoc(node), tags, name), node.type, type),
        decorators: decoratorsOf(reader, node),
        location: locationOf(node),
      },
      {
        type: () => annotated(reader, type, [...below(tags, name), ...bare], node.name),
      },
    );
    const constant = defaultOf(reader, node.initializer);
    if (constant !== undefined) parameter.default = constant;
    if (node.dotDotDotToken) parameter.rest = true;
    if (destructured) parameter.destructured = true;
    return parameter;
  });
}
