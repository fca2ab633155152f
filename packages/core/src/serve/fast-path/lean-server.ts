import { type BaseContext, type MessageExtraInfo, Server, type ServerContext } from '@modelcontextprotocol/server';

/**
 * A server for many requests. The SDK builds each context as `{ ...base, more }`, for which Node 20 makes new hidden
 * classes every time: they miss every cache, and only a full collection frees them. Of what it adds, only `log` and the
 * HTTP request are read here.
 */
export class LeanServer extends Server {
  protected override buildContext(base: BaseContext, extra?: MessageExtraInfo): ServerContext {
    if (extra?.request) return super.buildContext(base, extra);
    const context = base as ServerContext;
    context.mcpReq.log = (...message) => super.buildContext(base, extra).mcpReq.log(...message);
    return context;
  }
}
