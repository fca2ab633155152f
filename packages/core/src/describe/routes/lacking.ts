// The warnings for what a route needs and its tool cannot give.
import type { Problem } from '../../api/errors/problem.js';
import type { McpAppOptions } from '../../api/options/options.js';
import { forbiddenBecause } from './header-arguments.js';

const code = 'missing-input';

export function lacksHeader(name: string, options: McpAppOptions): Problem {
  const argument = forbiddenBecause(name, options) ? '' : ', or list it in `headerArguments` for the model to give';
  const fix = `Set it in \`routes.headers\`, or pass on the caller's with \`routes.forwardHeaders\`${argument}.`;
  return { code, message: `The route needs the header "${name}", which its tool does not send.`, fix };
}

export function describesHeader(name: string): Problem {
  const message = `The header "${name}" is described as an argument, but \`headerArguments\` does not list it, so it is none.`;
  return { code: 'unlisted-header', message, fix: 'List it there, or take the description away.' };
}

export function lacksPart(part: string): Problem {
  const message = `The route reads its ${part} from the request, and nothing says what that holds, so its tool sends none.`;
  return {
    code,
    message,
    fix: `Give the request's \`${part}\` a type, describe it in the API documentation, or give the tool an \`input\`.`,
  };
}

export const LACKS_FILE: Problem = {
  code,
  message: 'The route takes an optional file whose form field is not known, so its tool sends none.',
  fix: "Name the field in the route's API documentation, with the format `binary`.",
};
