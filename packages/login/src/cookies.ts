function pairOf(text: string): [name: string, value: string] | undefined {
  const at = text.indexOf('=');
  return at > 0 ? [text.slice(0, at).trim(), text.slice(at + 1).trim()] : undefined;
}

/** The cookies of a `Cookie` header, by name and as they were written. */
export function cookiesOf(header: string | null | undefined): Map<string, string> {
  return new Map(
    (header ?? '')
      .split(';')
      .map(pairOf)
      .filter((pair) => pair !== undefined),
  );
}

function hasExpired(setCookie: string): boolean {
  const maxAge = /;\s*max-age\s*=\s*(-?\d+)/i.exec(setCookie)?.[1];
  if (maxAge) return Number(maxAge) <= 0;
  return Date.parse(/;\s*expires\s*=([^;]+)/i.exec(setCookie)?.[1] ?? '') <= Date.now();
}

/** The `Cookie` header to send after a response. There is one application, so paths and domains are not kept. */
export function cookieAfter(sent: string | undefined, setCookies: readonly string[] = []): string {
  const cookies = cookiesOf(sent);
  for (const setCookie of setCookies) {
    const pair = pairOf(setCookie.split(';')[0]!);
    if (pair && hasExpired(setCookie)) cookies.delete(pair[0]);
    else if (pair) cookies.set(...pair);
  }
  return Array.from(cookies, ([name, value]) => `${name}=${value}`).join('; ');
}
