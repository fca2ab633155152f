import { createHash } from 'node:crypto';
import type { ProviderReply } from '@class2mcp/core/internal';
import { isLoopback } from '../settings.js';
import { inputsFor } from './fields.js';
import { Html, markup } from './html.js';
import { STYLE } from './style.js';

/** Who asks, for what, and where access goes. */
export interface Consent {
  application: string;
  action: string;
  fields: readonly string[];
  /** The client's own claim. */
  clientName: string | undefined;
  /** Where its metadata document is, which it cannot make up. */
  clientSite: string | undefined;
  destination: URL;
  scopes: readonly string[];
}

export interface FormState {
  /** The sealed request, which only the browser that opened the page can use. */
  ticket: string;
  status?: number;
  problem?: string;
  retryAfter?: number;
  values?: Record<string, string>;
}

const STYLE_HASH = createHash('sha256').update(STYLE).digest('base64');

const HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'cache-control': 'no-store',
  // No `form-action`: Chromium would apply it to the redirect back to the client.
  'content-security-policy': `default-src 'none'; style-src 'sha256-${STYLE_HASH}'; base-uri 'none'; frame-ancestors 'none'`,
  // Not `no-referrer`, with which the form's Origin is "null".
  'referrer-policy': 'same-origin',
  // In place of a host's stricter one, which would cut a pop-up off from the client that opened it.
  'cross-origin-opener-policy': 'unsafe-none',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
};

function page(status: number, title: string, content: Html): ProviderReply {
  const document = markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${new Html(STYLE)}</style>
</head>
<body>
<main>
<h1>${title}</h1>
${content}
</main>
</body>
</html>
`;
  return { status, headers: { ...HEADERS }, body: document.markup };
}

function placeOf({ protocol, host, hostname }: URL): Html {
  if (!/^https?:$/.test(protocol)) return markup`The app on this device that opens <b>${protocol}</b> links`;
  return isLoopback(hostname) ? markup`An app on this device (<b>${host}</b>)` : markup`<b>${host}</b>`;
}

export function signInPage(consent: Consent, form: FormState): ProviderReply {
  const { application, action, fields, clientSite, destination, scopes } = consent;
  // Control characters could reorder the words around the name.
  const name = consent.clientName?.replaceAll(/\p{C}/gu, '').trim() || clientSite;
  const content = markup`<p>${name ? markup`<bdi>${name}</bdi>` : 'An app with no name'} asks to use your account.</p>
<dl>
${clientSite && markup`<dt>Published by</dt><dd><b>${clientSite}</b></dd>`}
<dt>It can</dt><dd>Read and act as you</dd>
${scopes.length > 0 && markup`<dt>It asks for</dt><dd><b>${scopes.join(', ')}</b></dd>`}
<dt>Access goes to</dt><dd>${placeOf(destination)}</dd>
</dl>
<small>An app chooses its own name. Go on only if you started this, and know where access goes. It will not see what you type here.</small>
${form.problem && markup`<p role="alert">${form.problem}</p>`}
<form method="post" action="${action}">
<input type="hidden" name="_ticket" value="${form.ticket}">
${inputsFor(fields, form.values)}<button>Sign in and allow</button>
<button name="_cancel" value="1" formnovalidate>Cancel</button>
</form>`;
  const reply = page(form.status ?? 200, `Sign in to ${application}`, content);
  if (form.retryAfter) reply.headers['retry-after'] = String(form.retryAfter);
  return reply;
}

/** A page with no form. `back` is where the client would like to hear of the error. */
export function noticePage(
  status: number,
  title: string,
  advice: string,
  { detail, back }: { detail?: string; back?: URL | null } = {},
): ProviderReply {
  const link =
    back && markup`<p><a href="${back.href}" rel="noreferrer">Return to ${back.host || back.protocol}</a></p>`;
  return page(
    status,
    title,
    markup`<p>${advice}</p>${link}${detail && markup`<small>For its developer: ${detail}</small>`}`,
  );
}
