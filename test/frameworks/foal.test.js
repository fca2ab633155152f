import { join } from 'node:path';
import { expect } from 'chai';
import { projectAt, root } from '../support/project.js';

describe('examples/foal', () => {
  it('passes its own tests', async () => {
    const plugin = projectAt(join(root, 'examples/foal'));
    expect(await plugin.succeed(plugin.exec('npm', ['test']))).to.match(/ pass 3\n/);
  });
});
