import { Module } from '@nestjs/common';
import { ArticlesModule } from './articles/articles.module';
import { AuthModule } from './auth/auth.module';
import { UsersModule } from './users/users.module';

@Module({ imports: [ArticlesModule, AuthModule, UsersModule] })
export class AppModule {}
