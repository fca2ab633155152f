import { defineConfig } from '@class2mcp/core';
import { app } from './src/app.js';

export default defineConfig({
  scan: ['src'],
  expose: 'routes',
  routes: { app, prefix: '/v1' },
});
