import { Body, Controller, Post } from '@nestjs/common';
import { JwtService } from '@nestjs/jwt';
import { ApiExcludeController } from '@nestjs/swagger';
import { UsersService } from '../users/users.service.js';

@ApiExcludeController()
@Controller('auth')
export class AuthController {
  constructor(
    private readonly users: UsersService,
    private readonly jwt: JwtService,
  ) {}

  /** The example asks for no password. */
  @Post('login')
  login(@Body('login') login: string) {
    return { token: this.jwt.sign({ sub: login, role: this.users.find(login).role }) };
  }
}
