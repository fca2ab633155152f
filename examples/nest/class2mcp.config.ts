import { defineConfig } from '@class2mcp/core';
import { createApp } from './src/app.js';

export default defineConfig({
  scan: ['src'],
  expose: 'routes',
  routes: { app: createApp },
});
