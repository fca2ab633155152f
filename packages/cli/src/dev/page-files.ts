import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { extname } from 'node:path';

export interface Page {
  /** By path. A request is only ever looked up here, so it cannot name another file. */
  assets: Map<string, { type: string; body: Buffer }>;
  headers: Map<string, string>;
}

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
};

function filesIn(path: string): [string, URL][] {
  const folder = new URL(path, import.meta.url);
  const names = readdirSync(folder).filter((name) => MEDIA_TYPES[extname(name)]);
  return names.map((name) => [name === 'index.html' ? '/' : `/page/${name}`, new URL(name, folder)]);
}

/** The page's own files, and the installed libraries that its import map names. */
export function readPage(): Page {
  const html = readFileSync(new URL('../../page/assets/index.html', import.meta.url), 'utf8');
  // A browser hashes a script after it has made every line end a line feed.
  const importMap = /<script type="importmap">([^<]*)/.exec(html)![1]!.replaceAll('\r\n', '\n');
  const { imports } = JSON.parse(importMap) as { imports: Record<string, string> };
  const files: [string, URL][] = [
    ...filesIn('../../page/assets/'),
    ...filesIn('../page/'),
    ...Object.entries(imports).map(([name, path]): [string, URL] => [path, new URL(import.meta.resolve(name))]),
  ];
  const policy =
    `default-src 'none'; script-src 'self' 'sha256-${createHash('sha256').update(importMap).digest('base64')}'; ` +
    "style-src 'self'; connect-src 'self'; img-src 'self' data:; media-src data:; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";
  return {
    assets: new Map(
      files.map(([path, file]) => [
        path,
        { type: `${MEDIA_TYPES[extname(path) || '.html']}; charset=utf-8`, body: readFileSync(file) },
      ]),
    ),
    headers: new Map([
      ['content-security-policy', policy],
      ['x-content-type-options', 'nosniff'],
      ['cross-origin-resource-policy', 'same-origin'],
      ['referrer-policy', 'same-origin'],
      ['cache-control', 'no-store'],
    ]),
  };
}
