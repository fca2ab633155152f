import { type CanActivate, createParamDecorator, type ExecutionContext, Injectable } from '@nestjs/common';
import { Reflector } from '@nestjs/core';

export enum Role {
  Reader = 'reader',
  Admin = 'admin',
}

export interface Caller {
  login: string;
  role: Role;
}

const callerOf = (context: ExecutionContext): Caller => context.switchToHttp().getRequest<{ user: Caller }>().user;

export const CurrentUser = createParamDecorator((key: keyof Caller, context) => callerOf(context)[key]);

export const Roles = Reflector.createDecorator<Role[]>();

@Injectable()
export class RolesGuard implements CanActivate {
  constructor(private readonly reflector: Reflector) {}

  canActivate(context: ExecutionContext): boolean {
    return this.reflector.get(Roles, context.getHandler())?.includes(callerOf(context).role) ?? true;
  }
}
