import type { Route } from '../../api/controllers.js';
import type { InternalRoute } from '../../api/internal-controllers.js';
import type { RouteAddress } from '../../catalog/route.js';

/** All the routes of one method. */
export interface RoutedMethod extends Pick<Route, 'refusal' | 'inputs'> {
  /** Every verb and path that it answers to. None where the source gives a path that is no constant. */
  addresses: RouteAddress[];
  /** The first, as its plugin gave it. */
  first: InternalRoute;
}
