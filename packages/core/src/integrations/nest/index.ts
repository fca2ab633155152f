import type { MakeRuntime } from '../../api/internal-runtime.js';
import { isNestApplication, nestHost } from './application.js';
import { hasNestRoute, isNestController } from './metadata.js';
import { withProviders } from './providers.js';

export default (() =>
  withProviders({
    claims: isNestController,
    hasRoute: hasNestRoute,
    host: (app) => (isNestApplication(app) ? nestHost(app) : undefined),
  })) satisfies MakeRuntime;
