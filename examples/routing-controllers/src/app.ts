import 'reflect-metadata';
import type { Express } from 'express';
import type Koa from 'koa';
import {
  type Action,
  createExpressServer,
  createKoaServer,
  type RoutingControllersOptions,
  useContainer,
} from 'routing-controllers';
import { Container } from 'typedi';
import { PetController } from './pet.controller.js';

useContainer(Container);

/** The example takes a role's name as its token. */
const roleOf = ({ request }: Action): string | undefined => request.headers.authorization?.replace('Bearer ', '');

const options: RoutingControllersOptions = {
  routePrefix: '/api',
  controllers: [PetController],
  development: false,
  currentUserChecker: roleOf,
  authorizationChecker: (action, roles) => (roles.length > 0 ? roles : ['reader', 'admin']).includes(roleOf(action)),
};

export const createExpressApp = (): Express => createExpressServer(options);
export const createKoaApp = (): Koa => createKoaServer(options);
