import { showsClientErrors } from '../../api/errors/client-error.js';

export default showsClientErrors(
  ({ name, statusCode, message }) => name === 'FastifyError' && { status: statusCode, detail: message },
);
