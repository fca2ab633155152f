// What the built-in readers of controllers may say beyond the public contract. It carries no promise.
import type { ControllerInfo, ControllerReader, Route } from './controllers.js';
import type { Source } from './source.js';

export interface InternalRoute extends Route {
  /** The source does not spell its path out, so `path` means nothing. */
  hasNoPath?: true;
  /** A sweep takes it only if an option names it. */
  mustBeNamed?: true;
}

export interface InternalControllerReader extends ControllerReader {
  routes(controller: ControllerInfo): InternalRoute[] | undefined;
  /** Whether the application may serve this controller under a path that only it knows. */
  mayMove?(controller: ControllerInfo, project: { classes: Source[]; hasApplication: boolean }): boolean;
  /** Called first, with the built-in runtimes. Those that only some projects need are there if this one does. */
  prepare?(runtimes: { id: string; runtime: Partial<Pick<ControllerReader, 'claims'>> }[]): Promise<void>;
}
