import type { ControllerInfo } from '../../api/controllers.js';
import type { MakeRuntime } from '../../api/internal-runtime.js';
import type { Class } from '../../api/json.js';
import { decoratorFinder } from '../../api/reflection.js';

export const ROUTING_CONTROLLERS_VERBS = ['Get', 'Post', 'Put', 'Patch', 'Delete', 'Head', 'All'];

export const routingControllersDecorator = decoratorFinder('routing-controllers');

/** One of the lists in its registry, which all its copies share. */
export function routingControllersRecords<T>(list: 'controllers' | 'actions' | 'params'): T[] {
  type Global = { routingControllersMetadataArgsStorage?: Record<string, T[]> };
  return (globalThis as Global).routingControllersMetadataArgsStorage?.[list] ?? [];
}

/** The registry also shows a controller that a decorator of the project's own has made. */
export function isRoutingController(controller: Pick<ControllerInfo, 'decorators' | 'owner'>): boolean {
  return (
    routingControllersRecords<{ target: Class }>('controllers').some(({ target }) => target === controller.owner) ||
    routingControllersDecorator(controller, 'Controller', 'JsonController') !== undefined
  );
}

export default (() => ({
  claims: isRoutingController,
  hasRoute: (method) => routingControllersDecorator(method, ...ROUTING_CONTROLLERS_VERBS) !== undefined,
})) satisfies MakeRuntime;
