// The one list of the libraries that are built in. Each has a folder beside this file.
import type { Integration } from '../api/internal-runtime.js';
import boomErrors from './boom/errors.js';
import classTransformer from './class-transformer/integration.js';
import classValidator from './class-validator/integration.js';
import expressErrors from './express/errors.js';
import fastifyErrors from './fastify/errors.js';
import honoErrors from './hono/errors.js';
import nestErrors from './nest/errors.js';
import nestjsZod from './nestjs-zod/integration.js';
import routingControllersErrors from './routing-controllers/errors.js';
import tsoaErrors from './tsoa/errors.js';

/** The first that answers a question wins. */
export const INTEGRATIONS: Integration[] = [
  { id: 'nest', runtime: nestErrors, load: () => import('./nest/index.js') },
  {
    id: 'routing-controllers',
    runtime: routingControllersErrors,
    load: () => import('./routing-controllers/index.js'),
  },
  { id: 'tsoa', runtime: tsoaErrors, load: () => import('./tsoa/index.js') },
  { id: 'express', runtime: expressErrors, load: () => import('./express/index.js') },
  { id: 'koa', load: () => import('./koa/index.js') },
  { id: 'fastify', runtime: fastifyErrors, load: () => import('./fastify/index.js') },
  { id: 'boom', runtime: boomErrors },
  { id: 'hono', runtime: honoErrors },
  { id: 'typedi', packages: ['typedi'], modules: { typedi: 'typedi' }, load: () => import('./typedi/index.js') },
  {
    id: 'tsyringe',
    packages: ['tsyringe'],
    modules: { tsyringe: 'tsyringe', tsyringeContainer: 'tsyringe/dist/cjs/dependency-container.js' },
    load: () => import('./tsyringe/index.js'),
  },
  { id: 'inversify', packages: ['inversify'], load: () => import('./inversify/index.js') },
  { id: 'tsed', packages: ['@tsed'], load: () => import('./tsed/index.js') },
  { id: 'loopback', packages: ['@loopback'], load: () => import('./loopback/index.js') },
  classValidator,
  classTransformer,
  nestjsZod,
];
