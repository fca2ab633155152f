import type { Doc, ParameterFacts, ParameterInfo } from '@class2mcp/core';
import { constraintsOf, isConstraintTag } from './constraints.js';
import { deprecationOf, wordsOf } from './description.js';

/** The method's tags that start with this parameter's name, as in `@minimum limit 1`. */
function tagsFromMethod({ method, name }: ParameterInfo): Doc['tags'] {
  return (method?.doc?.tags ?? []).flatMap((tag) => {
    const [, first, rest = ''] = /^(\S+)\s*([^]*)$/.exec(tag.text) ?? [];
    const isCode = tag.name === 'example' && /^[=(]/.test(rest);
    return first === name && isConstraintTag(tag.name) && !isCode ? [{ name: tag.name, text: rest }] : [];
  });
}

export function parseParameter(parameter: ParameterInfo): ParameterFacts | undefined {
  const { doc } = parameter;
  const schema = constraintsOf([...(doc?.tags ?? []), ...tagsFromMethod(parameter)], parameter);
  const words = wordsOf(doc);
  const facts: ParameterFacts = {};
  if (words.length > 0) facts.description = [...words, ...deprecationOf(doc)].join('\n\n');
  if (Object.keys(schema).length > 0) facts.schema = schema;
  return Object.keys(facts).length > 0 ? facts : undefined;
}
