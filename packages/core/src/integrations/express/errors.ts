import { showsClientErrors } from '../../api/errors/client-error.js';

/** The errors of the package http-errors, which Koa and LoopBack throw too. */
export default showsClientErrors(
  ({ expose, status, statusCode, message }) => expose === true && { status: status ?? statusCode, detail: message },
);
