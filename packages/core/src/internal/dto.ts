// What the parsers of class-validator and class-transformer share with the run half of each.
export type { PropertyInfo, RestatingParser } from '../api/dto-library.js';
export {
  isKnownToTransformer,
  missingMember,
  readClassRules,
  type TransformerStorage,
} from '../integrations/class-transformer/rules.js';
export { fillsItself, isCondition, refusesUndefined } from '../integrations/class-validator/missing-values.js';
export { registryOf, type Rule } from '../integrations/class-validator/registry.js';
