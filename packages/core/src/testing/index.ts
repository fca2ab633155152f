export { connect } from './connect.js';
export { testParser } from './test-parser.js';
