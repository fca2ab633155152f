import { type Class, defineParser, type RouteInput } from '@class2mcp/core';
import { getApiCompleteOperation, getApiOperationSummary } from '@foal/core';
import { actionsOf } from './metadata.js';

const VERBS = ['All', 'Get', 'Post', 'Put', 'Patch', 'Delete', 'Head', 'Options'];

/** A schema that refers to the API's components does not stand alone, and is left for the route to check. */
const standing = (schema: object = {}): RouteInput['schema'] =>
  JSON.stringify(schema).includes('"$ref"') ? {} : { ...schema };

/** A method takes only the context. Its `@Validate…` hooks document what it reads from that. */
function inputsOf(owner: Class, method: string): RouteInput[] {
  const operations = [undefined, method].map((key) => getApiCompleteOperation(owner as never, owner.prototype, key));
  return operations.flatMap(({ parameters = [], requestBody }) => {
    const inputs = parameters.flatMap((parameter): RouteInput[] => {
      if (!('in' in parameter) || parameter.in === 'cookie') return [];
      const { name: key, required = false, schema } = parameter;
      return [{ in: parameter.in, key, required, schema: standing(schema) }];
    });
    const body = requestBody && 'content' in requestBody && requestBody.content['application/json'];
    return body ? [...inputs, { in: 'body', required: true, schema: standing(body.schema) }] : inputs;
  });
}

export default defineParser({
  runtime: 'class2mcp-foal/runtime',
  controllers: {
    claims: ({ owner, methods }) =>
      owner
        ? actionsOf(owner).length > 0
        : methods.some(({ decorators }) =>
            decorators.some(({ name, from }) => from === '@foal/core' && VERBS.includes(name)),
          ),
    routes: ({ owner }) =>
      owner && actionsOf(owner).map((action) => ({ ...action, inputs: () => inputsOf(owner, action.method) })),
  },
  parseDescription({ owner, name, route }) {
    const summary = route && getApiOperationSummary(owner as never, name);
    return typeof summary === 'string' ? { description: summary } : undefined;
  },
});
