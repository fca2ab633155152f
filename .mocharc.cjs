module.exports = {
  ignore: ['**/node_modules/**', 'test/system/**', 'test/**/tmp/**', 'test/**/fixtures/**'],
  timeout: 120_000,
  exit: true,
  require: ['./test/support/lifetime.js'],
  parallel: true,
  // By itself, mocha leaves one core idle.
  jobs: require('node:os').availableParallelism(),
};
