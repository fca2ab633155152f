import { expect } from 'chai';
import { project } from '../support/project.js';

const WRAP = `(_holder, _name, found) => { const inner = found.value; found.value = function (...args) { return inner.apply(this, args); }; }`;
const NAMES = ['UseGuards', 'ApiBearerAuth', 'SkipThrottle', 'Injectable', 'Cron', 'Roles', 'SetMetadata'];
const LIBRARY = {
  'node_modules/keep/package.json': { name: 'keep', type: 'module', main: 'index.js' },
  'node_modules/keep/index.js': `export const ${NAMES.map((name) => `${name} = () => () => {}`).join(', ')};
    export const applyDecorators = () => () => {}, Transactional = () => ${WRAP}, Authorized = () => ${WRAP};`,
  'node_modules/keep/index.d.ts': [...NAMES, 'applyDecorators', 'Transactional', 'Authorized']
    .map((name) => `export declare function ${name}(...args: unknown[]): any;`)
    .join('\n'),
  'src/own.ts': `import { ApiBearerAuth, applyDecorators, SetMetadata, Transactional, UseGuards } from 'keep';
    const defaults = { level: 1 };
    export const Staff = () => applyDecorators(ApiBearerAuth(), UseGuards());
    export const Nested = () => Staff();
    export const ApiStaff = () => UseGuards();
    export const Documented = () => ApiBearerAuth();
    export const NeedsRole = (value: string) => SetMetadata('role', value);
    export const get = (): any => () => {};
    export const RestController = (): any => () => {};
    export const Tagged = (): any => (holder: object) => { const options = { ...defaults }; Reflect.get(options, 'level', holder); };
    export const AdminOnly = (): any => ${WRAP.replace('(_holder, _name, found)', '(_holder: any, _name: any, found: any)').replace('(...args)', '(this: any, ...args: any[])')};
    export const LoginRequired = (): any => (holder: any, name: any, found: any) => { AdminOnly()(holder, name, found); return UseGuards(); };
    const AUTH_KEY = 'auth';
    export const SkipAuth = () => SetMetadata(AUTH_KEY, false);
    export const InTransaction = () => Transactional();
    export const Audited = (): any => (_holder: any, _name: any, found: any) => ({ value() { return found.value.bind(this)(); } });
    export const Editors = () => applyDecorators(NeedsRole('editor'), Audited());
    export const Bosses = () => AdminOnly();
    export const RequirePlan = (): any => (holder: any) => { holder.plan = {}; holder.plan.value = 'paid'; };
    export const MainController = (): any => (type: any) => { type.handle = function () { type.prototype.open.call(this); }; };
    export const auth = { user: (): any => () => {}, skip: (): any => () => {} };
    const mark = (): any => () => {};
    export const OwnerOnly = mark;`,
};
const IMPORTS = `import { McpResource, McpTool, ToolScan } from '@class2mcp/core';
import * as k from 'keep';
import * as o from './own.js';`;
const tool = (name, onMethod, onClass = '', base = '') =>
  `${onClass} export class ${name} ${base} { @McpTool() ${onMethod} open(): string { return ''; } }`;

const REFUSED = {
  OnMethod: [tool('OnMethod', '@k.UseGuards()'), /@UseGuards on the method/],
  OnClass: [tool('OnClass', '', '@k.Roles()'), /@Roles on the class OnClass/],
  OnBase: [`@k.Roles() abstract class Locked {} ${tool('OnBase', '', '', 'extends Locked')}`, /on the class Locked/],
  Overriding: [
    `abstract class Wrapped { @o.AdminOnly() open(): string { return ''; } } ${tool('Overriding', '', '', 'extends Wrapped')}`,
    /@AdminOnly on Wrapped\.open/,
  ],
  Routed: [tool('Routed', '@o.get()'), /@get on the method seems to make it a route/],
  Rest: [tool('Rest', '', '@o.RestController()'), /@RestController/],
  Through: [
    tool('Through', '@o.Nested()'),
    /@Nested, which uses UseGuards,.*\n.*add "Nested" to the "ignoreDecorators"/,
  ],
  Disguised: [tool('Disguised', '@o.ApiStaff()'), /@ApiStaff, which uses UseGuards/],
  Inline: [tool('Inline', '@k.applyDecorators(k.UseGuards())'), /which uses UseGuards/],
  BesideWrapper: [tool('BesideWrapper', '@k.Transactional() @k.UseGuards()'), /@UseGuards/],
  OwnBesideWrapper: [tool('OwnBesideWrapper', "@k.Transactional() @o.NeedsRole('a')"), /@NeedsRole/],
  HalfWrapping: [tool('HalfWrapping', '@o.LoginRequired()'), /which uses UseGuards/],
  BesideOwnWrapper: [tool('BesideOwnWrapper', '@o.InTransaction() @k.Roles()'), /@Roles/],
  InsideWrapper: [tool('InsideWrapper', '@o.Editors()'), /@Editors, which uses/],
  SettingValue: [tool('SettingValue', '@k.Transactional() @o.RequirePlan()'), /@RequirePlan/],
  CallingController: [tool('CallingController', '@k.Transactional()', '@o.MainController()'), /@MainController/],
  Member: [tool('Member', '@o.auth.user()'), /@user, which uses auth/],
  Renamed: [tool('Renamed', '@o.OwnerOnly()'), /OwnerOnly/],
  Keyed: [tool('Keyed', "@k.SetMetadata('roles', ['boss'])"), /@SetMetadata, which uses roles/],
  Read: [`export class Read { @McpResource({ uri: 'a://b' }) @k.Roles() open(): string { return ''; } }`, /@Roles/],
};
const SERVED = {
  harmless: tool('Harmless', '@k.Cron() @k.Transactional() @o.Tagged()', '@k.Injectable()'),
  documented: tool('Documented', '@k.ApiBearerAuth() @k.SkipThrottle() @o.Documented()'),
  wrapping: tool('Wrapping', '@k.Transactional() @o.AdminOnly()'),
  library: tool('Library', '@k.Authorized()', '@k.Injectable()'),
  lifted: tool('Lifted', "@o.SkipAuth() @o.auth.skip() @k.SetMetadata('isPublic', true)"),
  through: tool('Through', '@o.Bosses() @o.Audited()'),
  ignored: tool('Ignored', '@o.Staff()'),
  handled: tool('Handled', '@k.Roles()'),
};

describe('a direct call that would skip a guard', () => {
  let errors;
  before(async () => {
    const classes = Object.values(REFUSED).map(([source]) => source);
    const app = project({ ...LIBRARY, 'src/classes.ts': [IMPORTS, ...classes].join('\n') });
    errors = (await app.fails(['list', 'src'])).split('\n\n');
  });
  for (const [name, [, pattern]] of Object.entries(REFUSED)) {
    it(`stops the start: ${name}`, () => {
      const error = errors.find((each) => each.includes(` ${name}.open\n`));
      expect(error).to.include('[skipped-guard]').and.match(pattern);
    });
  }

  it('is told from harmless, documenting, wrapping, ignored and handled decorators, and is skipped in a sweep', async () => {
    const swept = `@ToolScan() export class Swept { @k.UseGuards() open(): string { return ''; } }`;
    const app = project({
      ...LIBRARY,
      'src/classes.ts': [IMPORTS, ...Object.values(SERVED), swept].join('\n'),
      'roles.js': `export default { parseDescription: () => ({ handles: ['Roles'] }) };`,
      'class2mcp.config.json': { ignoreDecorators: ['Staff'], plugins: { roles: './roles.js' } },
    });
    const { stdout, stderr } = await app.cli('list', 'src', '--json');
    expect(stderr).to.match(/Swept\.open\n {2}Skipped\. @UseGuards/);
    expect(JSON.parse(stdout).tools.map(({ name }) => name)).to.have.members(
      Object.keys(SERVED).map((key) => `${key}_open`),
    );
  });
});
