import { showsClientErrors } from '../../api/errors/client-error.js';

function hasAncestor(value: object, name: string): boolean {
  const parent: object | null = Object.getPrototypeOf(value);
  return parent !== null && (parent.constructor?.name === name || hasAncestor(parent, name));
}

export default showsClientErrors(
  (error) => hasAncestor(error, 'HTTPException') && { status: error['status'], detail: error['message'] },
);
