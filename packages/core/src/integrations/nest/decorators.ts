import type { DecoratorUse } from '../../api/source.js';

/** By package: what binds a guard or an interceptor to a handler, or leaves metadata for one to read. */
const ENHANCING: Record<string, string[]> = {
  '@nestjs/common': ['UseGuards', 'UseInterceptors', 'SetMetadata'],
  '@nestjs/core': ['Reflector', 'createDecorator', 'Reflector.createDecorator'],
  '@nestjs/throttler': ['Throttle'],
};

/** These make a handler of something other than an HTTP request, whose guards a route would not get right. */
const OTHER_TRANSPORTS = ['@nestjs/graphql', '@nestjs/microservices', '@nestjs/websockets'];

const isEnhancing = ({ from, name }: DecoratorUse): boolean => Boolean(from && ENHANCING[from]?.includes(name));

/** Whether the decorator holds when its metadata is copied to a route. */
export function holdsOnNestRoute(use: DecoratorUse): boolean {
  if (use.from) return isEnhancing(use);
  const calls = use.calls ?? [];
  return calls.some(isEnhancing) && !calls.some(({ from }) => from && OTHER_TRANSPORTS.includes(from));
}
