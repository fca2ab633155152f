import { showsClientErrors } from '../../api/errors/client-error.js';
import { isRecord } from '../../api/json.js';

export default showsClientErrors(
  ({ isBoom, output, message }) =>
    isBoom === true && isRecord(output) && { status: output['statusCode'], detail: message },
);
