import { ApiProperty, ApiPropertyOptional, OmitType, PartialType } from '@nestjs/swagger';
import { Exclude } from 'class-transformer';
import { IsEmail, IsEnum, IsOptional, Length } from 'class-validator';
import { Role } from '../auth/roles';

export class User {
  @Exclude()
  passwordHash?: string;

  constructor(
    readonly login: string,
    public email: string,
    public role = Role.Reader,
    passwordHash?: string,
  ) {
    this.passwordHash = passwordHash;
  }
}

export class NewUser {
  @ApiProperty({ description: 'The name to sign in with.', example: 'reader' })
  @Length(3, 20)
  login!: string;

  @ApiProperty({ description: 'Where to write.' })
  @IsEmail()
  email!: string;

  @ApiPropertyOptional({ enum: Role })
  @IsOptional()
  @IsEnum(Role)
  role?: Role;
}

export class UserPatch extends PartialType(OmitType(NewUser, ['login'])) {}
