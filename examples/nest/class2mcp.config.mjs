import { login } from '@class2mcp/login';

/** @type {import('@class2mcp/core').McpAppOptions} */
export default {
  scan: ['src'],
  expose: 'routes',
  routes: { entry: 'src/main.ts' },
  exclude: ['AuthController.login'],
  tools: {
    'UsersController.remove': { confirm: 'Delete the user {login}?' },
  },
  // Sign in as admin@example.com with "admin-password", or as reader@example.com with "reader-password".
  auth: login({
    url: `http://127.0.0.1:${process.env.PORT ?? 3000}/mcp`,
    check: '/api/v1/users/me',
    async signIn(fields, app) {
      const { body } = await app.post('/api/v1/auth/login', fields);
      return { subject: fields.email, headers: { authorization: `Bearer ${body.accessToken}` } };
    },
  }),
};
