import type { Doc, ParameterFacts, ParameterInfo } from '@class2mcp/core';
import { constraintsOf, isConstraintTag } from './constraints.js';
import { deprecationOf, wordsOf } from './description.js';
import { dateLimitsOf, isReadByTsoa, withoutMessages } from './tsoa.js';

/** The method's tags that start with this parameter's name, as in `@minimum limit 1`. */
function tagsFromMethod({ method, name }: ParameterInfo): Doc['tags'] {
  return (method?.doc?.tags ?? []).flatMap((tag) => {
    const [, first, rest = ''] = /^(\S+)\s*([^]*)$/.exec(tag.text) ?? [];
    const isCode = tag.name === 'example' && /^[=(]/.test(rest);
    return first === name && (isConstraintTag(tag.name) || /^m(in|ax)Date$/.test(tag.name)) && !isCode
      ? [{ name: tag.name, text: rest }]
      : [];
  });
}

export function parseParameter(parameter: ParameterInfo): ParameterFacts | undefined {
  const { doc } = parameter;
  const tags = [...(doc?.tags ?? []), ...tagsFromMethod(parameter)];
  if (parameter.direction === 'input' && tags.some(({ name }) => name === 'ignore') && isReadByTsoa(parameter))
    return { exposed: false };
  const schema = constraintsOf(withoutMessages(tags, parameter), parameter);
  const words = [...wordsOf(doc), ...dateLimitsOf(tags)];
  const facts: ParameterFacts = {};
  if (words.length > 0) facts.description = [...words, ...deprecationOf(doc)].join('\n\n');
  if (Object.keys(schema).length > 0) facts.schema = schema;
  return Object.keys(facts).length > 0 ? facts : undefined;
}
