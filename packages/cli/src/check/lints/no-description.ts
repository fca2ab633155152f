import type { Lint } from './lint.js';

export const noDescription: Lint = ({ entry, described }) => {
  if (described) return [];
  const message = `It has no description, so a model reads only ${JSON.stringify(entry.description)}.`;
  return [
    {
      code: 'no-description',
      message,
      fix: 'Say what it does and when to use it, in a JSDoc comment on the method or as "description" under "tools" in the config.',
    },
  ];
};
