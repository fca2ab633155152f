import { isRecord } from '../../api/json.js';

type Thrown = Record<string, unknown>;
type Reading = { status: unknown; detail: unknown } | false;

const NEST_KEYS = ['statusCode', 'message', 'error'];

const hasAncestor = (value: object, name: string): boolean => {
  const parent: object | null = Object.getPrototypeOf(value);
  return parent !== null && (parent.constructor?.name === name || hasAncestor(parent, name));
};

// Each framework is known by its own marks. A bare `status` is not enough: the errors of HTTP clients have one too,
// and their messages tell of the server's own upstream calls.
const READERS: ((error: Thrown) => Reading)[] = [
  function nest(error) {
    const { getStatus, getResponse } = error;
    if (typeof getStatus !== 'function' || typeof getResponse !== 'function') return false;
    const body: unknown = getResponse.call(error);
    const isStandard = isRecord(body) && Object.keys(body).every((key) => NEST_KEYS.includes(key));
    return { status: getStatus.call(error), detail: isStandard ? (body['message'] ?? body['error']) : body };
  },
  function routingControllers({ httpCode, message }) {
    return httpCode !== undefined && { status: httpCode, detail: message };
  },
  function httpErrors({ expose, status, statusCode, message }) {
    return expose === true && { status: status ?? statusCode, detail: message };
  },
  function fastify({ name, statusCode, message }) {
    return name === 'FastifyError' && { status: statusCode, detail: message };
  },
  function boom({ isBoom, output, message }) {
    return isBoom === true && isRecord(output) && { status: output['statusCode'], detail: message };
  },
  function tsoa({ name, status, fields }) {
    return name === 'ValidateError' && { status, detail: fields };
  },
  function hono(error) {
    return hasAncestor(error, 'HTTPException') && { status: error['status'], detail: error['message'] };
  },
];

function textOf(detail: unknown): string {
  if (typeof detail === 'string') return detail;
  return Array.isArray(detail) ? detail.map(textOf).join('; ') : (JSON.stringify(detail) ?? '');
}

/** What an HTTP framework would tell its own caller of this error, if it is one of that framework's 4xx errors. */
export function clientErrorMessage(error: unknown): string | undefined {
  if (!isRecord(error)) return undefined;
  try {
    for (const read of READERS) {
      const reading = read(error);
      if (!reading) continue;
      const { status, detail } = reading;
      if (typeof status !== 'number' || status < 400 || status > 499) return undefined;
      return textOf(detail) || `The request was refused with status ${status}.`;
    }
  } catch {
    // An error that cannot be read is masked like any other.
  }
  return undefined;
}
