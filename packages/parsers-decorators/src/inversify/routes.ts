// The controllers of inversify-express-utils.
import type { Class } from '@class2mcp/core';
import { type InternalRouteInput, joinPaths, metadataOf } from '@class2mcp/core/internal/describe';
import type { FrameworkReader } from '../route/framework.js';
import { requestFiles, requestInputs } from '../route/request.js';

interface Action {
  key: string;
  method: string;
  path: string;
}

interface Parameter {
  index: number;
  type: number;
  parameterName?: string;
}

/** By its `PARAMETER_TYPE`. The server supplies every other kind. */
const PARTS: Record<number, InternalRouteInput['in']> = { 2: 'path', 3: 'query', 4: 'body', 5: 'header' };
const REQUEST = 0;

/** It reads what a class recorded, and what the nearest of its bases did. */
function recorded<T>(key: string, owner: Class): T[] {
  const holders: unknown[] = [owner, Object.getPrototypeOf(owner)];
  return [...new Set(holders.map((holder) => metadataOf<T>(`inversify-express-utils:${key}`, holder)))].filter(
    (each) => each !== undefined,
  );
}

function inputsOf(owner: Class, method: string, arity: number): InternalRouteInput[] {
  const lists = Object.assign({}, ...recorded<object>('controller-parameter', owner)) as Record<string, Parameter[]>;
  // A method with no decorated parameter gets the request first.
  const parameters = Object.hasOwn(lists, method) ? lists[method]! : [{ index: 0, type: REQUEST }];
  return parameters
    .filter(({ index }) => index < arity)
    .toSorted((a, b) => a.index - b.index)
    .flatMap(({ index, type, parameterName }): InternalRouteInput[] => {
      if (type === REQUEST) return [...requestInputs(owner, method, index), ...requestFiles(owner, method, index)];
      const part = PARTS[type];
      // `@requestBody` gives the whole body, whatever name it is given.
      return part ? [{ in: part, key: part === 'body' ? undefined : parameterName, index }] : [];
    });
}

const inversify: FrameworkReader = {
  routes({ owner }) {
    if (!owner) return undefined;
    const [controller] = recorded<{ path: string }>('controller', owner);
    return recorded<Action[]>('controller-method', owner)
      .flat()
      .map(({ key, method: verb, path }) => ({
        method: key,
        verb,
        path: joinPaths(controller?.path, path),
        inputs: ({ length }) => inputsOf(owner, key, length),
      }));
  },
};

export default inversify;
