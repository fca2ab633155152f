// A controller that stands for one method of a provider, and bears its guards, interceptors, filters and metadata.
import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { Socket } from 'node:net';
import type { HiddenRoute, Outcome } from '../../api/hidden-routes.js';
import type { Class } from '../../api/json.js';
import { keysByName, type Provider } from './container.js';

const TICKET_HEADER = 'x-class2mcp-ticket';
const [GUARDS, INTERCEPTORS, FILTERS] = ['__guards__', '__interceptors__', '__exceptionFilters__'];
const ENHANCERS = [GUARDS, INTERCEPTORS, FILTERS];
/** What says how the provider is made, or would change how the route answers. */
const NOT_COPIED =
  /^(?:design:|self:|optional:|scope:|swagger\/|__(?:injectable|pipes|routeArguments|httpCode|redirect|renderTemplate|sse)__$)/;
/** Nest's `RequestMethod.POST`, and the key of a first parameter with `@Req()`. */
const [POST, FIRST_IS_REQUEST] = [1, '0:0'];

interface Observer {
  next(value: unknown): void;
  error(error: unknown): void;
  complete(): void;
}
interface Observable {
  subscribe(observer: Observer): unknown;
}
interface ExecutionContext {
  getArgByIndex(index: 0): IncomingMessage;
}
interface Admitted {
  run(instance: object): unknown;
  outcome?: Outcome;
}

/** The classes that `types` are or extend, bases first. */
function basesFirst(types: Class[]): Class[] {
  const chain = (type: Class): Class[] => (type?.prototype ? [...chain(Object.getPrototypeOf(type)), type] : []);
  return [...new Set(types.flatMap(chain))];
}

/** The metadata of all the holders in one. Enhancers add up, so that an override drops no guard. */
function metadataOn(holders: unknown[]): Map<unknown, unknown> {
  const merged = new Map<unknown, unknown>();
  for (const holder of holders.filter((each) => typeof each === 'function')) {
    for (const key of Reflect.getOwnMetadataKeys(holder)) {
      const value: unknown = Reflect.getOwnMetadata(key, holder);
      if (ENHANCERS.includes(key)) merged.set(key, [...new Set([merged.get(key) ?? [], value].flat())]);
      else if (!NOT_COPIED.test(String(key))) merged.set(key, value);
    }
  }
  return merged;
}

export interface ProviderMetadata {
  onClass: Map<unknown, unknown>;
  onMethod: Map<unknown, unknown>;
  /** It has guards or interceptors of its own. */
  isEnhanced: boolean;
  /** Those that are classes, for the container to make. */
  enhancers: Class[];
}

/** `types` are the served class and the class of the instance, which a module may have chosen differently. */
export function providerMetadata(types: Class[], method: string): ProviderMetadata {
  const classes = basesFirst(types);
  const onClass = metadataOn(classes);
  const onMethod = metadataOn(
    classes.map(({ prototype }) => Object.getOwnPropertyDescriptor(prototype, method)?.value),
  );
  const listed = (keys: string[]): unknown[] =>
    keys.flatMap((key) => [onClass.get(key) ?? [], onMethod.get(key) ?? []].flat());
  return {
    onClass,
    onMethod,
    isEnhanced: listed([GUARDS, INTERCEPTORS]).length > 0,
    enhancers: listed(ENHANCERS).filter((each): each is Class => typeof each === 'function'),
  };
}

/** Nest's exception filter answers an error of this shape with its status. */
const notFound = (): Error => Object.assign(new Error('Not Found'), { statusCode: 404, status: 404 });

/** Takes the result once the provider's own interceptors have seen it, before a global one wraps it in an envelope. */
function capturing(source: Observable, admitted: Admitted): Observable {
  const Observable = source.constructor as new (subscribe: (observer: Observer) => unknown) => Observable;
  return new Observable((observer) =>
    source.subscribe({
      next(value) {
        admitted.outcome = { value };
        observer.next({});
      },
      error(error) {
        admitted.outcome = { error };
        observer.error(error);
      },
      complete: () => observer.complete(),
    }),
  );
}

let count = 0;

export function hiddenController(
  type: Class,
  method: string,
  provider: Provider,
  copied: ProviderMetadata,
): HiddenRoute {
  const number = ++count;
  const tickets = new Map<unknown, Admitted>();
  const admittedBy = ({ headers, socket }: IncomingMessage): Admitted => {
    // Our requests come in memory, so one from a real socket is refused even if it has copied a ticket from a log.
    const admitted = socket instanceof Socket ? undefined : tickets.get(headers[TICKET_HEADER]);
    if (!admitted) throw notFound();
    return admitted;
  };
  const guard = { canActivate: (context: ExecutionContext) => Boolean(admittedBy(context.getArgByIndex(0))) };
  const interceptor = {
    intercept: (context: ExecutionContext, next: { handle(): Observable }) =>
      capturing(next.handle(), admittedBy(context.getArgByIndex(0))),
  };

  class Controller {
    constructor(readonly instance: object) {}
  }
  function handler(this: Controller, request: IncomingMessage): unknown {
    return admittedBy(request).run(this.instance);
  }
  // Guards and throttles may go by these names.
  Object.defineProperty(Controller, 'name', { value: keysByName(provider) ? `${type.name}_${number}` : type.name });
  Object.defineProperty(handler, 'name', { value: method });
  Object.defineProperty(Controller.prototype, method, { value: handler, configurable: true, writable: true });

  const { onClass, onMethod } = copied;
  const define = (target: object, entries: Iterable<[unknown, unknown]>): void => {
    for (const [key, value] of entries) Reflect.defineMetadata(key, value, target);
  };
  define(Controller, [
    ...onClass,
    ['path', `class2mcp/provider/method/${number}`],
    ['__controller__', true],
    ['design:paramtypes', [provider.token]],
    [GUARDS, [guard, onClass.get(GUARDS) ?? []].flat()],
    [INTERCEPTORS, [interceptor, onClass.get(INTERCEPTORS) ?? []].flat()],
    ['swagger/apiExcludeController', [true]],
  ]);
  define(handler, [...onMethod, ['path', '/'], ['method', POST]]);
  Reflect.defineMetadata('__routeArguments__', { [FIRST_IS_REQUEST]: { index: 0, pipes: [] } }, Controller, method);
  Reflect.defineMetadata('design:paramtypes', [Object], Controller.prototype, method);

  return {
    controller: Controller,
    admit(run) {
      const [ticket, admitted]: [string, Admitted] = [randomUUID(), { run }];
      tickets.set(ticket, admitted);
      return {
        headers: { [TICKET_HEADER]: ticket },
        end() {
          tickets.delete(ticket);
          return admitted.outcome;
        },
      };
    },
  };
}
