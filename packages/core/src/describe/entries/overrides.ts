import type { Overrides } from '../../catalog/overrides.js';
import { type Answer, type Answers, winner, winnersUnder } from '../plugins/chain.js';
import type { Selected } from '../select/select.js';

/** What each loaded plugin says of a field, listed or not. Those of the chain come first, in its order. */
function allAnswers({ all, fields }: Answers, field: string): Answer[] {
  const listed = fields.get(field) ?? [];
  const others = all.filter(
    ({ plugin, said }) => said.has(field) && !listed.some(({ parser }) => parser === plugin.id),
  );
  return [...listed, ...others.map(({ plugin, said }) => ({ parser: plugin.id, value: said.get(field) }))];
}

/** Scopes add up, so `explain` shows them as one answer that all these parsers gave. */
function scopesOf({ answers }: Selected): string[] | undefined {
  const given = allAnswers(answers, 'scopes');
  const scopes = [...new Set(given.flatMap(({ value }) => value as string[]))];
  answers.fields.delete('scopes');
  if (scopes.length === 0) return undefined;
  answers.fields.set('scopes', [{ parser: given.map(({ parser }) => parser).join(' + '), value: scopes }]);
  return scopes;
}

/** The parsers' question, which is asked only if the tool has none of its own. */
function fallbackConfirmOf({ answers, record, info }: Selected): string | undefined {
  const given = allAnswers(answers, 'confirm');
  if (given.length === 0) return undefined;
  if (info.configured?.options.confirm !== undefined) return undefined;
  const own = record.mcpTool?.confirm;
  answers.fields.set('confirm', own === undefined ? given : [{ parser: '@McpTool', value: own }, ...given]);
  return given[0]!.value as string;
}

/** What a call must know of the `tools` option and of the parsers' answers. None if they say nothing of it. */
export function overridesOf(selected: Selected): Overrides | undefined {
  const { answers, kind, info } = selected;
  const { confirm, timeoutMs, mimeType, task, partial, input, output } = info.configured?.options ?? {};
  const overrides: Overrides = {
    hosted: selected.hosted,
    scopes: scopesOf(selected),
    meta: winnersUnder(answers, 'meta'),
    icons: winner(answers, 'icons'),
    ...(kind !== 'prompt' && { mimeType }),
    ...(kind === 'tool' && {
      confirm,
      fallbackConfirm: fallbackConfirmOf(selected),
      timeoutMs,
      task,
      partial,
      input,
      output,
    }),
  };
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}
