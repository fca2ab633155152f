import type { ControllerInfo } from '../../api/controllers.js';
import type { MakeRuntime } from '../../api/internal-runtime.js';
import { decoratorFinder } from '../../api/reflection.js';

export const TSOA_VERBS = ['Get', 'Post', 'Put', 'Patch', 'Delete', 'Head', 'Options'];

export const tsoaDecorator = decoratorFinder('tsoa', '@tsoa/runtime');

/** tsoa keeps nothing at run time, so only the source shows its controllers. */
export const isTsoaController = (controller: Pick<ControllerInfo, 'decorators'>): boolean =>
  tsoaDecorator(controller, 'Route') !== undefined;

export default (() => ({
  claims: isTsoaController,
  hasRoute: (method) => tsoaDecorator(method, ...TSOA_VERBS) !== undefined,
})) satisfies MakeRuntime;
