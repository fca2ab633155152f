import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect } from 'chai';
import { project, projectAt, command, root } from '../support/project.js';

const read = (path) => readFileSync(join(root, path), 'utf8');
const filesIn = (folder, ending) =>
  readdirSync(join(root, folder), { recursive: true })
    .filter((file) => file.endsWith(ending))
    .map((file) => join(folder, file));

const INDEX = 'docs/README.md';
const topics = filesIn('docs', '.md');
const pages = ['README.md', 'CONTRIBUTING.md', 'examples/README.md', ...topics];
const blocks = pages.flatMap((page) =>
  [...read(page).matchAll(/^```(\w*)(?: file=(\S+))?\n(.*?)^```$/gms)].map(([, language, file, code], index) => ({
    name: `${page.replaceAll(/\W/g, '-')}-${index}`,
    language,
    file,
    code,
  })),
);

describe('the manual', () => {
  it('has TypeScript snippets that compile', async () => {
    const whole = blocks.filter(({ language, file }) => language === 'ts' && !file);
    expect(whole.length).to.be.above(10);
    await project(Object.fromEntries(whole.map(({ name, code }) => [`src/${name}.ts`, `${code}export {};`]))).tsc();
  });

  it('quotes the examples as they are', () => {
    const squeezed = (code) => code.replaceAll(/^ +/gm, '');
    const excerpts = blocks.filter(({ file }) => file);
    expect(excerpts).not.to.be.empty;
    for (const { name, file, code } of excerpts) expect(squeezed(read(file)), name).to.include(squeezed(code));
  });

  it("serves the README's first class as the README says", async () => {
    const app = project({ 'src/first.ts': blocks.find(({ language }) => language === 'ts').code });
    const [, tool, args] = /^npx class2mcp call (\w+) src --args '(.*)'/m.exec(read('README.md'));
    expect(JSON.parse(await app.succeed(app.cli('call', tool, 'src', '--args', args)))).to.have.property('orders');
    const shown = JSON.parse(blocks.find(({ language }) => language === 'json').code);
    expect((await app.list()).tools[0]).to.deep.include(shown);
  });

  it('shows no client an entry that runs npx', () => {
    for (const page of pages) expect(read(page), page).not.to.match(/"command":\s*"npx"[^}]*class2mcp/);
  });

  it('has no broken link, and no page that its index leaves out', () => {
    const anchors = (page) =>
      [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
        title
          .toLowerCase()
          .replaceAll(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
    for (const page of pages) {
      const prose = read(page)
        .replaceAll(/^```.*?^```$/gms, '')
        .replaceAll(/`[^`\n]*`/g, '');
      for (const [, path, anchor] of prose.matchAll(/]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)) {
        const target = path ? join(dirname(page), path) : page;
        expect(existsSync(join(root, target)), `${page} links to ${path}`).to.equal(true);
        if (anchor) expect(anchors(target), `${page} links to ${path}`).to.include(anchor);
      }
    }
    for (const page of topics.filter((each) => each !== INDEX)) {
      expect(read(INDEX)).to.include(`(${relative('docs', page)})`);
    }
  });

  it('explains every error code', () => {
    const sources = readdirSync(join(root, 'packages')).flatMap((name) => filesIn(`packages/${name}/src`, '.ts'));
    const written = /(?:\bcode(?::| =) |\bfail\()'([a-z]+(?:-[a-z]+)+)'/gi;
    const codes = sources.flatMap((file) => [...read(file).matchAll(written)].map(([, code]) => code));
    const explained = ['reference/errors', 'guides/check', 'guides/bridge']
      .map((page) => read(`docs/${page}.md`))
      .join('');
    expect(codes.length).to.be.above(40);
    expect(codes.filter((code) => !new RegExp(`^\\| [^|]*\`${code}\``, 'm').test(explained))).to.deep.equal([]);
  });

  it('has every option and every command in its reference', async () => {
    const { optionsSchema } = await import('../../packages/core/dist/api/options/schema.js');
    for (const option of Object.keys(optionsSchema.shape).filter((key) => key !== '$schema')) {
      expect(read('docs/reference/options.md')).to.match(new RegExp(`^\\| [^|]*\`${option}[\`(]`, 'm'));
    }
    const here = projectAt(root);
    const commands = [...read('docs/reference/cli.md').matchAll(/^\| `((\w+) [^`]*)` \|/gm)];
    const overview = await here.succeed(here.node(command, '--help'));
    expect(commands.map(([, , name]) => name)).to.deep.equal(
      /Commands\n(.*?)\n\n/s.exec(overview)[1].match(/(?<=^ {2})\w+/gm),
    );
    for (const [, usage, name] of commands) {
      expect(await here.succeed(here.node(command, name, '--help'))).to.include(`class2mcp ${usage}\n`);
    }
  });
});
