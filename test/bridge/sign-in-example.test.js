import { once } from 'node:events';
import { join } from 'node:path';
import { expect } from 'chai';
import { openForm } from '../login/support/visitor.js';
import { copyOf, listenWith } from '../routes/applications.js';
import { until } from '../support/lifetime.js';
import { command, projectAt, root } from '../support/project.js';
import { freePort } from './servers.js';

describe('the sign-in example', () => {
  it('signs in to the Nest example, and calls a guarded route as that person', async () => {
    const { node, start, succeed } = projectAt(join(root, 'examples/sign-in'));
    await succeed(node('node_modules/typescript/bin/tsc'));
    // The server's config holds its own address.
    const PORT = String(await freePort());
    await listenWith(copyOf('nest'), { PORT }, command, 'serve', '--mount');

    const client = start('dist/main.js', `http://127.0.0.1:${PORT}/mcp`);
    const closed = once(client.child, 'close');
    const [, link] = await until(
      () => /Sign in at (\S+)\n/.exec(client.stderr),
      () => `a link: ${client.stderr}`,
    );
    const { headers } = await (
      await openForm(link)
    ).submit({ email: 'reader@example.com', password: 'reader-password' });
    expect(await (await fetch(headers.get('location'))).text()).to.equal('You can close this page.');

    expect((await closed)[0], client.stderr).to.equal(0);
    expect(JSON.parse(client.stdout)).to.eql({ login: 'reader', email: 'reader@example.com', role: 'reader' });
  });
});
