import { defineConfig } from '@class2mcp/core';
import { createExpressApp } from './src/app.js';

export default defineConfig({
  scan: ['src'],
  expose: 'routes',
  routes: { app: createExpressApp(), prefix: '/api' },
});
