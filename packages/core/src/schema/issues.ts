import type { Issue, Path } from '../api/issue.js';

export type { Issue, Path };

/** Enough for a model to correct itself, however large the value. */
export const MAX_ISSUES = 50;

export const shorten = (text: string, length = 60): string =>
  text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…` : text;

export function formatPath(path: Path): string {
  const steps = path.map((key) => {
    if (typeof key === 'number') return `[${key}]`;
    return /^[\p{L}_$*][\p{L}\d_$-]{0,59}$/u.test(key) ? `.${key}` : `[${JSON.stringify(shorten(key))}]`;
  });
  return steps.join('').replace(/^\./, '');
}

export function formatIssue({ path, message }: Issue): string {
  return path.length > 0 ? `${formatPath(path)}: ${message}` : message;
}

export function formatIssues(issues: Issue[]): string {
  const lines = [...new Set(issues.slice(0, MAX_ISSUES).map(formatIssue))];
  if (issues.length > MAX_ISSUES) lines.push('…and more.');
  return lines.map((line) => `- ${line}`).join('\n');
}

/** `a, b or c`, cut short where there are very many. */
export function either(words: string[], limit = 40): string {
  if (words.length > limit) return `${words.slice(0, limit).join(', ')} or one of ${words.length - limit} more`;
  return words.length > 1 ? `${words.slice(0, -1).join(', ')} or ${words.at(-1)}` : (words[0] ?? 'nothing');
}

/** What kind of value this is, without quoting it. */
export function kindOf(value: unknown): string {
  if (value === null || value === undefined || (typeof value === 'number' && !Number.isFinite(value))) {
    return String(value);
  }
  if (typeof value !== 'object') return `a ${typeof value}`;
  return Array.isArray(value) ? 'an array' : 'an object';
}
