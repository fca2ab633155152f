// Reads the project as a sweep of its routes would, to choose what the config leaves out and what must be confirmed.
import { join } from 'node:path';
import type { ToolEntry } from '@class2mcp/core/internal';
import { createRegistry } from '@class2mcp/core/internal/run';
import { lintEntries } from '../check/lint-project.js';
import { wordsIn } from '../check/lints/lint.js';
import { load } from '../load.js';
import type { Survey } from './survey.js';

const SIGN_IN = /\b(?:log ?(?:in|on)|sign ?in|authenticate)\b/;
const CREDENTIAL = /\b(?:log ?out|sign ?(?:out|up)|passwords?|passwd|tokens?|jwt|otp|totp|2 fa|mfa|api ?keys?)\b/;
const AUTH_PATH = /(?:^|\/)(?:auth|oauth2?|authentication|sso|saml)(?:\/|$)/i;
const OWN_PROFILE = /\/(?:me|profile|user|whoami)\/?$/i;

export interface Review {
  /** Sign-in, token and password routes, as `Class.method`. */
  excluded: string[];
  /** The question for each DELETE, by `Class.method`. */
  confirms: Map<string, string>;
  /** The route that seems to sign a person in, and its arguments if they are an account's name and a password. */
  signIn: { path: string; fields: string[] | undefined } | undefined;
  /** How many entries the config will serve. */
  served: number;
  /** The classes that have methods, none of which is a tool. */
  unserved: string[];
}

/** Path variables are left out: `:token` says nothing of what the route does. */
const wordsOf = (label: string, path: string): string =>
  wordsIn(`${label.split('.').at(-1)} ${path.replaceAll(/:\w+/g, '')}`).join(' ');

function handlesCredentials({ label, route }: ToolEntry): boolean {
  const { verb, path } = route!;
  const words = wordsOf(label, path);
  return (
    SIGN_IN.test(words) ||
    CREDENTIAL.test(words) ||
    (AUTH_PATH.test(path) && !(verb === 'GET' && OWN_PROFILE.test(path)))
  );
}

/** Such as `Delete /notes/{id}?`. Only an argument can be quoted. */
function questionFor(path: string, names: string[]): string {
  const shown = path
    .replaceAll(/\([^()]*\)|[{}?]/g, '')
    .replaceAll(/[:*](\w+)/g, (variable, name: string) => (names.includes(name) ? `{${name}}` : variable));
  return `Delete ${shown}?`;
}

function signInFields(names: string[]): string[] | undefined {
  const password = names.find((name) => /^pass(?:word|wd)$/i.test(name));
  const account = names.find((name) => /^(?:e_?mail|user_?name|user|login|phone)$/i.test(name));
  return account && password ? [account, password] : undefined;
}

export async function reviewProject({ root, scan, framework, entry }: Survey): Promise<Review> {
  const { catalog, explain, options } = await load(
    { paths: [join(root, scan)], flags: {} },
    // The warnings are shown once, when the tools are listed.
    { mayBeEmpty: true, routeResults: true, onWarning() {} },
    framework ? { expose: 'routes', routes: { entry } } : {},
  );
  const registry = createRegistry(catalog!, options);
  const [excluded, confirms] = [new Set<string>(), new Map<string, string>()];
  let signIn: Review['signIn'];
  for (const { entry, explained, findings } of lintEntries(catalog!, registry, explain)) {
    if (entry.kind !== 'tool' || !entry.route) continue;
    const tool = registry.tools.get(entry.name)!;
    const { verb, path } = entry.route;
    const names = Object.keys(tool.definition('modern').inputSchema.properties ?? {});
    if (verb === 'POST' && !signIn?.fields && SIGN_IN.test(wordsOf(entry.label, path))) {
      const fields = signInFields(names);
      if (fields || !signIn) signIn = { path, fields };
    }
    // A route that somebody marked stays.
    if (explained?.swept && (handlesCredentials(entry) || findings.some(({ code }) => code === 'credential-route'))) {
      excluded.add(entry.label);
    } else if (verb === 'DELETE' && tool.confirm === undefined) {
      // Two controllers of one name share a key, and perhaps no argument.
      confirms.set(entry.label, confirms.has(entry.label) ? 'Delete this?' : questionFor(path, names));
    }
  }
  const { entries } = catalog!.data;
  const classOf = (label: string): string => label.split('.')[0]!;
  const servedClasses = new Set(entries.map(({ label }) => classOf(label)));
  const skipped = explain!().skipped.filter(({ reason }) => reason.includes('no sweep'));
  return {
    excluded: [...excluded],
    confirms,
    signIn,
    served: entries.filter(({ label }) => !excluded.has(label)).length,
    unserved: [...new Set(skipped.map(({ method }) => classOf(method)))].filter((name) => !servedClasses.has(name)),
  };
}
