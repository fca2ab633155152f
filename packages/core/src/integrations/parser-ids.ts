/** The parsers' default order. `*` is every third party's parser, sorted. */
export const DEFAULT_ORDER = [
  'mcptool',
  'tool',
  'class-validator',
  'class-transformer',
  'jsdoc',
  'openapi',
  '*',
  'route',
];

/** Server2MCP's ids. */
export const ALIASES = new Map([
  ['jackson', 'classtransformer'],
  ['javadoc', 'jsdoc'],
  ['swagger2', 'openapi'],
  ['swagger3', 'openapi'],
  ['springmvc', 'route'],
]);
