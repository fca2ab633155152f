/** Joins with one slash between the parts, one in front and none behind. */
export function joinPaths(...parts: (string | undefined)[]): string {
  const trimmed = parts.map((part) => part?.replaceAll(/^\/+|(?<!\/)\/+$/g, '')).filter(Boolean);
  return trimmed.map((part) => (part!.startsWith('{/') ? part : `/${part}`)).join('') || '/';
}

/** As against a pattern, such as `:account.example.com`. */
export const isHostName = (host: string | undefined): boolean => /^[\w.-]+$/.test(host ?? '');

/** `/users/{id}` as `/users/:id`. */
export const fromOpenApiPath = (path: string): string => path.replaceAll(/\{([^}]*)\}/g, ':$1');
