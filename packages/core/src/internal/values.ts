export { readClassRules, isKnownToTransformer, type TransformerStorage } from '../call/transformer.js';
export { checkJsonSchema } from '../schema/json-schema.js';
export { withKeywords } from '../schema/keywords.js';
