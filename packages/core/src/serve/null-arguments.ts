import { isRecord } from '../api/json.js';

/** Some clients write "no arguments" as `null`, which the SDK refuses. */
export function dropNullArguments(message: unknown): void {
  const params = isRecord(message) ? message['params'] : undefined;
  if (isRecord(params) && params['arguments'] === null) delete params['arguments'];
}
