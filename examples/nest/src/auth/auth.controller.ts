import { Body, Controller, Post, UnauthorizedException } from '@nestjs/common';
import { JwtService } from '@nestjs/jwt';
import { IsEmail, IsString } from 'class-validator';
import { UsersService } from '../users/users.service';
import { matchesHash } from './password';

export class Credentials {
  @IsEmail()
  email!: string;

  @IsString()
  password!: string;
}

@Controller('auth')
export class AuthController {
  constructor(
    private readonly users: UsersService,
    private readonly jwt: JwtService,
  ) {}

  @Post('login')
  login(@Body() { email, password }: Credentials): { accessToken: string } {
    const user = this.users.all().find((each) => each.email === email);
    if (!user?.passwordHash || !matchesHash(password, user.passwordHash)) throw new UnauthorizedException();
    return { accessToken: this.jwt.sign({ sub: user.login, role: user.role }) };
  }
}
