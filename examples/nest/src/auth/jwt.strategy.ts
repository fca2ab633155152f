import { Injectable } from '@nestjs/common';
import { PassportStrategy } from '@nestjs/passport';
import { ExtractJwt, Strategy } from 'passport-jwt';
import type { Caller, Role } from './roles';

export const JWT_SECRET = process.env.JWT_SECRET ?? 'for this example only';

@Injectable()
export class JwtStrategy extends PassportStrategy(Strategy) {
  constructor() {
    super({ jwtFromRequest: ExtractJwt.fromAuthHeaderAsBearerToken(), secretOrKey: JWT_SECRET });
  }

  validate({ sub, role }: { sub: string; role: Role }): Caller {
    return { login: sub, role };
  }
}
