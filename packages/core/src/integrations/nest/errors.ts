import { showsClientErrors } from '../../api/errors/client-error.js';
import { isRecord } from '../../api/json.js';

const STANDARD_KEYS = ['statusCode', 'message', 'error'];

export default showsClientErrors((error) => {
  const { getStatus, getResponse } = error;
  if (typeof getStatus !== 'function' || typeof getResponse !== 'function') return false;
  const body: unknown = getResponse.call(error);
  const isStandard = isRecord(body) && Object.keys(body).every((key) => STANDARD_KEYS.includes(key));
  return { status: getStatus.call(error), detail: isStandard ? (body['message'] ?? body['error']) : body };
});
