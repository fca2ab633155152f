import { expect } from 'chai';
import { projectAt } from '../../../../test/support/project.js';

describe('an uncaught exception outside any call', () => {
  const run = (before) =>
    projectAt(import.meta.dirname).node(
      '--input-type=module',
      '-e',
      `import { outliveStrayErrors } from '../../dist/serve/dispatch/stray-errors.js';
      ${before}
      outliveStrayErrors(async () => console.log('closed'));
      setImmediate(() => { throw new Error('Stray.'); });`,
    );

  it('closes the server and ends the process', async () => {
    expect(await run('')).to.include({ code: 1, stdout: 'closed\n' });
  });

  it("is left to the application's own handler, if it has one", async () => {
    const own = `process.once('uncaughtException', () => console.log('handled'));`;
    expect(await run(own)).to.include({ code: 0, stdout: 'handled\n' });
  });
});
