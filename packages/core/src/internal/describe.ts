// The describe half, for the parsers and the command. It loads no SDK, and carries no promise.
export type * from '../describe/entries/explanation.js';
export * from '../describe/load-project.js';
export { MODULE_HEADER } from '../describe/build/write-module.js';
export type * from '../api/internal-controllers.js';
export * from '../api/reflection.js';
export { requireMembers } from '../api/errors/private-member.js';
export type {
  DocumentedRequest,
  InputHooks,
  InternalRouteInput,
  RoutedMethodInfo,
  Style,
} from '../describe/routes/route-hooks.js';
export { styleOfCode } from '../catalog/style.js';
export { fromOpenApiPath, joinPaths } from '../api/paths.js';
export {
  isRoutingController,
  routingControllersDecorator,
  routingControllersRecords,
  ROUTING_CONTROLLERS_VERBS,
} from '../integrations/routing-controllers/index.js';
export * from '../integrations/tsoa/index.js';
export * from '../integrations/nest/metadata.js';
export * from './dto.js';
export { checkJsonSchema } from '../schema/json-schema.js';
export { withKeywords } from '../schema/merge-keywords.js';
export { listProject } from '../list-project.js';
export type { Listing } from '../serve/listing.js';
