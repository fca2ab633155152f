// What the parsers of class-validator and class-transformer share with the run half of each.
export {
  isKnownToTransformer,
  readClassRules,
  type TransformerStorage,
} from '../integrations/class-transformer/rules.js';
