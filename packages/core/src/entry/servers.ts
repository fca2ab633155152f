// Sees each HTTP server that the entry asks to listen, and keeps it from opening its port.
import { AsyncLocalStorage } from 'node:async_hooks';
import { Server as HttpServer } from 'node:http';
import { type AddressInfo, isIP, Server as NetServer } from 'node:net';
import type { Listening } from '../api/application-watcher.js';
import { isRecord } from '../api/json.js';

export interface EntryServer extends Listening {
  server: HttpServer;
  /** What it asked for: an address, or the path of a socket. */
  address: AddressInfo | string;
}

export interface ServerWatch {
  /** Runs the entry. A server that it starts, however late, is known to be its own. */
  run<T>(this: void, entry: () => T): T;
  /** From now on, the servers that other code starts are left alone. */
  started(): void;
}

type Listen = (this: NetServer, ...args: unknown[]) => NetServer;

const inEntry = new AsyncLocalStorage<true>();

/** Reads every form of `listen`'s arguments. */
function addressAskedFor([first, second]: unknown[]): EntryServer['address'] {
  const isPath = typeof first === 'string' && Number.isNaN(Number(first));
  const options: Record<string, unknown> = isRecord(first)
    ? first
    : { [isPath ? 'path' : 'port']: first, host: second };
  const { port, host, path } = options;
  if (typeof path === 'string' && port === undefined) return path;
  const named = typeof host === 'string' && host ? host : '::';
  const address = named === 'localhost' ? '127.0.0.1' : named;
  return { address, family: isIP(address) === 6 ? 'IPv6' : 'IPv4', port: Number(port) || 0 };
}

/** Behaves as a server that listens, since the entry goes on to print its address, and closes it at the end. */
function hold(server: NetServer, address: EntryServer['address'], onListening: unknown): void {
  const pretence: PropertyDescriptorMap = {
    address: { value: () => address },
    listening: { value: true },
    close: {
      value(onClose?: () => void) {
        for (const key of Object.keys(pretence)) Reflect.deleteProperty(server, key);
        // With no handle, Node would pass an error to the callback.
        if (onClose) server.once('close', onClose);
        return server.close();
      },
    },
  };
  for (const [key, descriptor] of Object.entries(pretence)) {
    Object.defineProperty(server, key, { ...descriptor, configurable: true, writable: true });
  }
  if (typeof onListening === 'function') server.once('listening', onListening as () => void);
  setImmediate(() => server.emit('listening'));
}

/** With `opensPorts`, the servers listen as ever and are only reported. */
export function watchServers(opensPorts: boolean, onListen: (found: EntryServer) => void): ServerWatch {
  // socket.io puts a listener of its own in the place of the application's, so the first one is remembered.
  const firstListeners = new WeakMap<NetServer, unknown>();
  Object.defineProperty(NetServer.prototype, 'on', {
    configurable: true,
    writable: true,
    value(this: NetServer, event: string, listener: () => void) {
      if (event === 'request' && !firstListeners.has(this)) firstListeners.set(this, listener);
      return this.addListener(event, listener);
    },
  });

  let isStarting = true;
  const prototype = NetServer.prototype as unknown as { listen: Listen };
  const { listen } = prototype;
  prototype.listen = function (...args) {
    const isHttp = this instanceof HttpServer || this.listenerCount('request') > 0;
    if (!isHttp || !(isStarting || opensPorts || inEntry.getStore())) return listen.apply(this, args);
    const address = addressAskedFor(args);
    if (opensPorts) listen.apply(this, args);
    else hold(this, address, args.at(-1));
    onListen({
      server: this as HttpServer,
      listener: firstListeners.get(this) ?? this.listeners('request')[0],
      address,
    });
    return this;
  };

  return {
    run: (entry) => (opensPorts ? entry() : inEntry.run(true, entry)),
    started() {
      isStarting = false;
      Reflect.deleteProperty(NetServer.prototype, 'on');
    },
  };
}
