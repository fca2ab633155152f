import { Body, Controller, Delete, Get, HttpCode, Param, Patch, Post, UseGuards } from '@nestjs/common';
import { AuthGuard } from '@nestjs/passport';
import { ApiExcludeEndpoint, ApiOperation, ApiParam } from '@nestjs/swagger';
import { CurrentUser, Role, Roles, RolesGuard } from '../auth/roles';
import { NewUser, User, UserPatch } from './user';
import { UsersService } from './users.service';

@Controller('users')
@UseGuards(AuthGuard('jwt'), RolesGuard)
export class UsersController {
  constructor(private readonly users: UsersService) {}

  @Get('me')
  me(@CurrentUser('login') login: string): User {
    return this.users.find(login);
  }

  @Get('export')
  @ApiExcludeEndpoint()
  export(): User[] {
    return this.users.all();
  }

  @Get(':login')
  @ApiOperation({ summary: 'Finds a user.' })
  @ApiParam({ name: 'login', description: 'The name that they sign in with.' })
  findOne(@Param('login') login: string): User {
    return this.users.find(login);
  }

  @Post()
  @Roles([Role.Admin])
  create(@Body() user: NewUser): User {
    return this.users.save(user);
  }

  @Patch(':login')
  @Roles([Role.Admin])
  update(@Param('login') login: string, @Body() patch: UserPatch): User {
    return this.users.update(login, patch);
  }

  @Delete(':login')
  @Roles([Role.Admin])
  @HttpCode(204)
  remove(@Param('login') login: string): void {
    this.users.remove(login);
  }
}
