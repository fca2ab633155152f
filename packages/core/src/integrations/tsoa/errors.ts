import { showsClientErrors } from '../../api/errors/client-error.js';

export default showsClientErrors(({ name, status, fields }) => name === 'ValidateError' && { status, detail: fields });
