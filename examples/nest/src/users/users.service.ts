import { Injectable, NotFoundException } from '@nestjs/common';
import { Role } from '../auth/roles.js';
import { type NewUser, User, type UserPatch } from './user.js';

@Injectable()
export class UsersService {
  private readonly users = new Map([
    ['reader', new User('reader', 'reader@example.com')],
    ['admin', new User('admin', 'admin@example.com', Role.Admin)],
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
    this.users.set(login, new User(login, email, role));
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
