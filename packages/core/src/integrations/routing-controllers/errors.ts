import { showsClientErrors } from '../../api/errors/client-error.js';

export default showsClientErrors(({ httpCode, message }) => ({ status: httpCode, detail: message }));
