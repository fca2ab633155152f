import type { DecoratorUse } from '../api/source.js';
import { holdsOnNestRoute } from './nest/decorators.js';

/** Whether a decorator has its effect once the call goes through the HTTP stack of the application in `routes`. */
export const isHostedDecorator: (use: DecoratorUse) => boolean = holdsOnNestRoute;
