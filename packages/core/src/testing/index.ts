export { connect } from './connect.js';
export { testFramework } from './test-framework.js';
export { testParser } from './test-parser.js';
