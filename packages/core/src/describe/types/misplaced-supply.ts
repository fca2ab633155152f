import type { Problem } from '../../api/errors/problem.js';

/** Passing over a `supply` would let the model choose a value that is meant to come from the caller. */
export function misplacedSupply(where: 'a route' | 'a property'): Problem {
  const fix =
    where === 'a route'
      ? "The application fills a route's parameters: use a parameter decorator of its own."
      : 'Give the method a parameter for the value, and put @McpIgnore() on the property.';
  return {
    code: 'misplaced-supply',
    message: `"supply" fills a parameter of a direct call, and cannot work on ${where}.`,
    fix,
  };
}
