import { Injectable, NotFoundException } from '@nestjs/common';
import { hashPassword } from '../auth/password';
import { Role } from '../auth/roles';
import { type NewUser, User, type UserPatch } from './user';

@Injectable()
export class UsersService {
  private readonly users = new Map([
    ['reader', new User('reader', 'reader@example.com', Role.Reader, hashPassword('reader-password'))],
    ['admin', new User('admin', 'admin@example.com', Role.Admin, hashPassword('admin-password'))],
  ]);

  all(): User[] {
    return [...this.users.values()];
  }

  find(login: string): User {
    const user = this.users.get(login);
    if (!user) throw new NotFoundException(`No user ${login}`);
    return user;
  }

  save({ login, email, role }: NewUser): User {
    this.users.set(login, new User(login, email, role, this.users.get(login)?.passwordHash));
    return this.find(login);
  }

  update(login: string, patch: UserPatch): User {
    const { email, role } = this.find(login);
    return this.save({ login, email: patch.email ?? email, role: patch.role ?? role });
  }

  remove(login: string): void {
    this.users.delete(login);
  }
}
