import type { Request } from 'express';

/** The example takes a role's name as its token. */
export async function expressAuthentication(request: Request, _scheme: string, roles: string[] = []): Promise<string> {
  const role = request.headers.authorization?.replace('Bearer ', '') ?? '';
  if ((roles.length > 0 ? roles : ['reader', 'admin']).includes(role)) return role;
  throw Object.assign(new Error('Not allowed'), { status: role ? 403 : 401 });
}
