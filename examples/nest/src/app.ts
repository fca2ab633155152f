import {
  ClassSerializerInterceptor,
  type INestApplication,
  Module,
  ValidationPipe,
  VersioningType,
} from '@nestjs/common';
import { NestFactory, Reflector } from '@nestjs/core';
import { JwtModule } from '@nestjs/jwt';
import { ExpressAdapter } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { ArticlesController } from './articles/articles.controller.js';
import { ArticlesService } from './articles/articles.service.js';
import { AuthController } from './auth/auth.controller.js';
import { JWT_SECRET, JwtStrategy } from './auth/jwt.strategy.js';
import { UsersController } from './users/users.controller.js';
import { UsersService } from './users/users.service.js';

@Module({
  imports: [JwtModule.register({ secret: JWT_SECRET })],
  controllers: [ArticlesController, AuthController, UsersController],
  providers: [ArticlesService, JwtStrategy, UsersService],
})
class AppModule {}

export async function createApp(): Promise<INestApplication> {
  const platform = process.env.PLATFORM === 'fastify' ? new FastifyAdapter() : new ExpressAdapter();
  const app = await NestFactory.create(AppModule, platform, { logger: ['error'] });
  app.setGlobalPrefix('api');
  app.enableVersioning({ type: VersioningType.URI, defaultVersion: '1' });
  app.useGlobalPipes(new ValidationPipe({ whitelist: true }));
  app.useGlobalInterceptors(new ClassSerializerInterceptor(app.get(Reflector)));
  return app;
}
