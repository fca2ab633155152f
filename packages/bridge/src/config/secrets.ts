export const MASK = '***';

const MIN_SCRUBBED = 8;
const MAX_PASSING = 32;
const SECRET_NAME =
  /key|token|secret|passw|passphrase|pwd|credential|auth|bearer|cookie|header|dsn|conn(?:ection)?[-_]?str|(?:^|[-_])(?:pass|pat|pw|sig)$|^-H$/i;
const URL_PARTS =
  /\b([a-z][a-z\d+.-]{0,30}:\/\/)(?:([^\s/:@[]+:(?!\d+[/?#])[^\s@]*@?[^\s/]*|[^\s/]*)@)?([^\s?#]*)([?#]\S*)?/gi;
// `--name value`, `name=value` or `"name": value`.
const ASSIGNMENT = /(?<![\w.-])(-[\w.-]+\s+(?!-)|[\w.-]+=|"[\w.-]+"\s*:\s*)("[^"]*"|'[^']*'|[^\s;"'{]+)/g;

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** What one server's config must not give away. Masking a value also teaches `scrub` to find it in free text. */
export class Secrets {
  readonly #known = new Set<string>();
  /** Credentials that are replaced from time to time, oldest first. */
  readonly #passing = new Set<string>();

  /** For a token. Only the latest are remembered, so that a long-lived connection does not collect them. */
  hideForNow(value: string | undefined): void {
    if (typeof value !== 'string' || value.length < MIN_SCRUBBED) return;
    this.#passing.delete(value);
    this.#passing.add(value);
    const [oldest] = this.#passing;
    if (this.#passing.size > MAX_PASSING) this.#passing.delete(oldest!);
  }

  /** Returns the mask. */
  hide(value: string): string {
    // A server that quotes a credential may quote one line of it, leave out `Bearer`, or take a URL apart.
    const parts = [
      value,
      value.trim(),
      value.replace(/^[\w-]+:\s+/, '').replace(/^\w+\s+/, ''),
      ...value.split(/\r?\n/),
    ];
    for (const [, , credentials] of value.matchAll(URL_PARTS)) parts.push(...(credentials?.split(':').slice(1) ?? []));
    for (const part of parts) {
      for (const form of [
        part,
        decoded(part),
        JSON.stringify(part).slice(1, -1),
        encodeURIComponent(Buffer.from(part).toString()),
      ]) {
        if (form.length >= MIN_SCRUBBED && part.length >= MIN_SCRUBBED) this.#known.add(form);
      }
    }
    return MASK;
  }

  /** Masks the credentials and query of each URL in a text. */
  maskUrls(text: string): string {
    return text.replaceAll(URL_PARTS, (_all, scheme: string, credentials = '', rest: string, query = '') => {
      const pairs = (query as string).slice(1).split(/[&#]/);
      const parts = [credentials, ...credentials.split(':'), ...pairs.map((pair) => pair.slice(pair.indexOf('=') + 1))];
      for (const part of parts) this.hide(part);
      return `${scheme}${credentials ? `${MASK}@` : ''}${rest}${query ? `${query[0]}${MASK}` : ''}`;
    });
  }

  /** Masks `--token VALUE`, `--token=VALUE` and `API_KEY=VALUE`, also inside a shell's command line. */
  maskArguments(args: string[]): string[] {
    return args.map((arg, at) => {
      const flag = args[at - 1] ?? '';
      if (/^-[\w.-]+$/.test(flag) && SECRET_NAME.test(flag) && !arg.startsWith('--')) return this.hide(arg);
      const masked = this.#maskAssignments(this.maskUrls(arg));
      // An argument that is one setting may have spaces in its value.
      const [, name = '', value = ''] = /^([\w.-]+)=(.*)$/s.exec(arg) ?? [];
      return SECRET_NAME.test(name) ? `${name}=${this.hide(value)}` : masked;
    });
  }

  #maskAssignments(text: string): string {
    return text.replaceAll(ASSIGNMENT, (_all, lead: string, value: string) => {
      const isSecret = SECRET_NAME.test(lead.replaceAll(/["\s:=]/g, ''));
      return lead + (isSecret ? this.hide(value.replaceAll(/^["']|["']$/g, '')) : this.#maskAssignments(value));
    });
  }

  scrub(text: string): string {
    const passing = [...this.#passing].flatMap((value) => [value, encodeURIComponent(Buffer.from(value).toString())]);
    const all = [...passing, ...this.#known].toSorted((a, b) => b.length - a.length);
    return all.reduce((result, secret) => result.replaceAll(secret, MASK), text);
  }
}
