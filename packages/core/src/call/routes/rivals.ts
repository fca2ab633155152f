// The other routes that a path could reach.
import { matcherOf } from './match-path.js';
import { mayCompete, type MountedRoute } from './mounted-route.js';
import { parsePath, shapeOf } from './path-pattern.js';
import { renderPath } from './render-path.js';

type Test = (path: string) => boolean;

/** No route has this text, so only a variable matches it. */
const ANY_VALUE = '\0';
const ANY_SEGMENTS = Array.from({ length: 16 }, () => ANY_VALUE).join('/');

const tests = new WeakMap<MountedRoute, Test>();

function compile({ path, regex }: MountedRoute): Test {
  try {
    const expression = regex && new RegExp(path, 'i');
    const match = expression ? (text: string) => expression.exec(text) : matcherOf(parsePath(path));
    return (text) => Boolean(match(text));
  } catch {
    // No router could have compiled it either.
    return () => false;
  }
}

function testOf(route: MountedRoute): Test {
  if (!tests.has(route)) tests.set(route, compile(route));
  return tests.get(route)!;
}

/** Most routers match the path as sent, some decode it first, and a proxy may decode its slashes too. */
export function readingsOf(path: string, proxied: boolean): string[] {
  if (!path.includes('%')) return [path];
  const segments = path.split('/').map((segment) => {
    try {
      return decodeURIComponent(segment);
    } catch {
      return segment;
    }
  });
  const decoded = segments.map((segment) => segment.replaceAll('/', '%2F')).join('/');
  return proxied ? [path, decoded, segments.join('/').replaceAll(/\/+/g, '/')] : [path, decoded];
}

function anyPathOf({ path }: MountedRoute): string[] {
  const anyPath = renderPath(parsePath(path), ({ wildcard }) => (wildcard ? ANY_SEGMENTS : ANY_VALUE));
  return readingsOf(anyPath, false);
}

/** Whether `other` matches every path of `own`. */
export function covers(other: MountedRoute, own: MountedRoute): boolean {
  return anyPathOf(own).some(testOf(other));
}

/** The text that every path of a route starts with. */
function startOf({ path, regex }: MountedRoute): string {
  const [first, second] = regex ? [] : parsePath(path);
  const text = first?.kind === 'text' && second?.kind !== 'quantifier' ? first.text : '';
  return /^[\w/.-]*/.exec(text)![0].replace(/\/$/, '').toLowerCase();
}

/** Makes the test of whether a path of `own` is also the path of one of `others`. */
export function createRivalTest(own: MountedRoute, others: MountedRoute[], proxied: boolean): Test {
  const [anyPath, shape, start] = [anyPathOf(own), shapeOf(own.path), startOf(own)];
  const startsAlike = (other: string): boolean => other.startsWith(start) || start.startsWith(other);
  const rivals = others
    .filter((other) => mayCompete(own, other) && startsAlike(startOf(other)))
    .filter((other) => other.regex || shapeOf(other.path) !== shape)
    .map(testOf)
    // A route that matches whatever the values are, such as a catch-all, is not chosen by them.
    .filter((rival) => !anyPath.some(rival));
  if (rivals.length === 0) return () => false;
  return (path) => readingsOf(path, proxied).some((reading) => rivals.some((rival) => rival(reading)));
}
