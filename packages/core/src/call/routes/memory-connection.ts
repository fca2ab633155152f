import { AsyncResource } from 'node:async_hooks';
import { Agent, type ClientRequestArgs, createServer, type RequestListener, type Server } from 'node:http';
import { isIPv6 } from 'node:net';
import { Duplex } from 'node:stream';
import { onBehalfOf } from '../../serve/dispatch/stray-errors.js';

const IDLE_MS = 5000;

/** A request from a socket inherits no `AsyncLocalStorage` store. Ours must not inherit that of an MCP request either. */
const outside = new AsyncResource('class2mcp.routes');

/** A stray error in it still counts as a call's, and so does not end the process. */
const newScope = (): AsyncResource =>
  outside.runInAsyncScope(() => onBehalfOf({}, () => new AsyncResource('class2mcp.request')));
const detached = (work: () => void): void => newScope().runInAsyncScope(work);

/**
 * Node runs all the requests of one connection in one async context, and our connections serve caller after caller. So
 * each request gets a context of its own, in which its body arrives too: what `enterWith` puts there ends with it.
 */
function isolated(listener: RequestListener): RequestListener {
  return (request, response) => {
    const scope = newScope();
    const push = request.push.bind(request);
    request.push = (...chunk) => scope.runInAsyncScope(push, undefined, ...chunk);
    scope.runInAsyncScope(listener, undefined, request, response);
  };
}

/**
 * One end of a connection. Unlike `stream.duplexPair`, it hands each write over at once: Express destroys the socket
 * just after some error responses, and a buffered response would be lost.
 */
class ConnectionEnd extends Duplex {
  peer!: ConnectionEnd;
  #finished = false;

  override _read(): void {}

  override _write(chunk: Buffer, _encoding: string, done: (error?: Error) => void): void {
    this.#send(chunk);
    // A response that never waits must still let the reader count it, and hang up.
    if (chunk.length > 0 && this.peer.destroyed) this.destroy();
    done();
  }

  override _writev(chunks: { chunk: Buffer }[], done: (error?: Error) => void): void {
    this._write(Buffer.concat(chunks.map(({ chunk }) => chunk)), 'buffer', done);
  }

  override _final(done: () => void): void {
    this.#send(null);
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    process.nextTick(() => this.#send(null));
    // A paused peer would never read that end.
    detached(() => setImmediate(() => this.peer.destroy()));
    done(error);
  }

  #send(chunk: Buffer | null): void {
    if (this.#finished || this.peer.destroyed) return;
    this.#finished = chunk === null;
    detached(() => this.peer.push(chunk));
  }

  // What Node's HTTP code and common middleware call on a socket.
  setTimeout(): this {
    return this;
  }
  setNoDelay(): this {
    return this;
  }
  setKeepAlive(): this {
    return this;
  }
  ref(): this {
    return this;
  }
  unref(): this {
    return this;
  }
  address(): object {
    return { address: '127.0.0.1', family: 'IPv4', port: 0 };
  }
}

/**
 * Sends requests to a listener with no socket, through Node's own HTTP parser, so that the application gets the real
 * request and response objects. A request's `localAddress` is what the application sees as the remote one.
 */
export class MemoryAgent extends Agent {
  readonly #server: Server;
  readonly #encrypted: boolean;
  readonly #sweep = setInterval(() => this.#dropIdle(), IDLE_MS).unref();

  constructor(listener: RequestListener, encrypted: boolean) {
    super({ keepAlive: true });
    this.#server = createServer(isolated(listener));
    this.#encrypted = encrypted;
  }

  override createConnection({ localAddress = '' }: ClientRequestArgs): Duplex {
    const [near, far] = [new ConnectionEnd(), new ConnectionEnd()];
    [near.peer, far.peer] = [far, near];
    const remoteFamily = isIPv6(localAddress) ? 'IPv6' : 'IPv4';
    Object.assign(far, { remoteAddress: localAddress, remoteFamily, remotePort: 0, localAddress: '127.0.0.1' });
    if (this.#encrypted) Object.assign(far, { encrypted: true });
    detached(() => this.#server.emit('connection', far));
    return near;
  }

  #dropIdle(): void {
    for (const idle of Object.values(this.freeSockets).flat()) idle?.destroy();
  }

  override destroy(): void {
    clearInterval(this.#sweep);
    super.destroy();
  }
}
