import { childOf, parse } from './json.js';

/** `lines[1].sku: …`, as the server writes it, or `lines.1.sku …`, as class-validator does in a route's 400. */
const ISSUE = /^(?:- )?((?:[\p{L}\d_$.-]|\[(?:\d+|"(?:[^"\\]|\\.)*")\])+):? (.+)$/u;

/** The messages of an error, by the label of the field that each names. */
export function issuesIn(text: string): Map<string, string> {
  const body = /^HTTP 4(?:00|22)[^:]*: ([^]*)$/.exec(text)?.[1];
  const lines = body ? [childOf(parse(body).value, 'message')].flat().map(String) : text.split('\n');
  const issues = new Map<string, string>();
  for (const line of lines.filter((each) => body || /^- |^\S+: /.test(each))) {
    const [, path, message] = ISSUE.exec(line) ?? [];
    const label = path?.replaceAll(/\.(\d+)(?=\.|$)/g, '[$1]');
    if (label) issues.set(label, [issues.get(label), message].filter(Boolean).join('; '));
  }
  return issues;
}
