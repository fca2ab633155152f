import { isRecord } from '../json.js';
import type { Runtime } from '../runtime.js';

function textOf(detail: unknown): string {
  if (typeof detail === 'string') return detail;
  return Array.isArray(detail) ? detail.map(textOf).join('; ') : (JSON.stringify(detail) ?? '');
}

/**
 * A runtime that shows what a framework would tell its own caller of a 4xx error. `read` must know the error by the
 * framework's own marks. A bare `status` is not enough: the errors of HTTP clients have one too, and their messages
 * tell of the server's own upstream calls.
 */
export function showsClientErrors(
  read: (error: Record<string, unknown>) => { status: unknown; detail: unknown } | false,
): () => Runtime {
  return () => ({
    clientError(error) {
      const { status, detail } = (isRecord(error) && read(error)) || {};
      if (typeof status !== 'number' || status < 400 || status > 499) return undefined;
      return textOf(detail) || `The request was refused with status ${status}.`;
    },
  });
}
