import { type Lint, wordsIn } from './lint.js';

const VERBS = new Set(['delete', 'destroy', 'drop', 'erase', 'purge', 'remove', 'revoke', 'truncate', 'wipe']);

export const unconfirmedDestructive: Lint = ({ entry, tool }) => {
  if (!tool || tool.confirm) return [];
  const { readOnlyHint, destructiveHint } = tool.definition('modern').annotations ?? {};
  const verb = [entry.method, entry.name].map((name) => wordsIn(name)[0]!).find((word) => VERBS.has(word));
  if (readOnlyHint || !(destructiveHint ?? verb)) return [];
  return [
    {
      code: 'unconfirmed-destructive',
      message: `It ${destructiveHint ? 'is destructive' : `looks destructive ("${verb}")`}, and runs without asking anyone.`,
      fix: `Add confirm: 'A question?' to @McpTool or under "tools" in the config, or destructiveHint: false if nothing can be lost.`,
    },
  ];
};
