export {
  readClassRules,
  isKnownToTransformer,
  type TransformerStorage,
} from '../integrations/class-transformer/rules.js';
export { checkJsonSchema } from '../schema/json-schema.js';
export { withKeywords } from '../schema/merge-keywords.js';
