declare module 'oidc-provider/lib/helpers/als.js' {
  /** Where `oidc-provider` keeps the request that it is answering. */
  const storage: import('node:async_hooks').AsyncLocalStorage<unknown>;
  export default storage;
}
