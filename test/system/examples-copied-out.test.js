import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect } from 'chai';
import { outside, packAll, QUIET } from '../packaging/outside.js';
import { root } from '../support/project.js';

const tool = (name, ...paths) => ({ commands: [['exec', '--', 'class2mcp', 'list', ...paths]], prints: name });
const built = (check) => ({ ...check, commands: [['run', 'build'], ...check.commands] });
const compiles = (check) => ({ ...check, commands: [['exec', '--', 'tsc'], ...(check?.commands ?? [])] });

/** What `npm` is asked to do in each, and a text that the last command prints. warehouse needs the plugin beside it. */
const EXAMPLES = {
  'app-view': built(tool('Tools (', 'src')),
  assistant: compiles(tool('calendar_days_between', 'src/calendar.service.ts')),
  cluster: built(tool('ledger_pay', 'src/ledger.ts')),
  everything: tool('test_image_content'),
  foal: { commands: [['test']] },
  'my-company-plugin': { commands: [['test']] },
  nest: built(tool('users_me')),
  orders: tool('order_list'),
  'routing-controllers': built(tool('Tools (')),
  'sign-in': compiles(),
  tsoa: built(tool('Tools (')),
  warehouse: tool('shelf_count'),
};

describe('an example that is copied out of the repository', () => {
  let folder, tarballs;
  before(async () => ([folder, tarballs] = [outside(), Object.values(await packAll())]));

  it('is one of those below', () => {
    expect(readdirSync(join(root, 'examples')).filter((name) => name !== 'README.md')).to.have.members(
      Object.keys(EXAMPLES),
    );
    expect(readFileSync(join(root, 'examples/README.md'), 'utf8')).to.include('npm install /tmp/class2mcp/*.tgz');
  });

  for (const [name, { commands, prints = '' }] of Object.entries(EXAMPLES)) {
    it(`works with the tarballs: ${name}`, async () => {
      const copy = folder.at(name);
      const filter = (path) => !['node_modules', 'package-lock.json', 'dist', 'tmp'].includes(basename(path));
      cpSync(join(root, 'examples', name), copy.dir, { recursive: true, filter });
      let output;
      for (const args of [['install', ...tarballs, ...QUIET], ...commands]) {
        output = await copy.succeed(copy.exec('npm', args));
      }
      expect(output).to.include(prints);
    });
  }
});
