import type { ControllerInfo } from '@class2mcp/core';
import {
  fromOpenApiPath,
  type InternalControllerReader,
  type InternalRoute,
  isTsoaController,
  joinPaths,
  TSOA_VERBS,
  tsoaDecorator,
} from '@class2mcp/core/internal/describe';
import { combine, type ControllerMethod, pathsIn, routesAt } from '../route/framework.js';
import { tsoaInputs } from './inputs.js';

function routesOf(controller: ControllerInfo, method: ControllerMethod): InternalRoute[] {
  const route = tsoaDecorator(method, ...TSOA_VERBS);
  // Its generator looks only at a controller's own body.
  if (!route || method.inherited) return [];
  const outer = pathsIn(tsoaDecorator(controller, 'Route')!.args);
  const paths = combine(outer, pathsIn(route.args), joinPaths).map(fromOpenApiPath);
  return routesAt(paths, {
    method: method.name,
    verb: route.name,
    inputs: (parameters) => tsoaInputs({ ...method, owner: controller.owner }, parameters, paths[0] ?? ''),
  });
}

/** tsoa keeps nothing at run time. Its generator reads the source, and so does this. */
const tsoa: InternalControllerReader = {
  claims: isTsoaController,
  routes: (controller) => controller.methods.flatMap((method) => routesOf(controller, method)),
};

export default tsoa;
