import type { ToolScanOptions } from '../../api/decorators/options.js';
import { lineage, ownRecord } from '../../api/decorators/records.js';
import type { Class } from '../../api/json.js';
import { type Answers, sayExposed } from '../plugins/chain.js';
import type { SourceMethod } from '../source.js';
import type { ClassMethod } from './class-method.js';
import { globMatcher } from './filters.js';
import { hasMarkOf, hasTag, overridden, showsIgnore, sourceLineage } from './marks.js';
import type { Configured } from './tool-configs.js';
import type { DescribeState } from '../state.js';

export type { ClassMethod };

/** What makes a method a tool, or why it is none. */
export type Exposure = { by: string; swept?: true } | { reason: string };

const HOOKS = new Set(
  `constructor toJSON toString toLocaleString valueOf
  onModuleInit onModuleDestroy onApplicationBootstrap beforeApplicationShutdown onApplicationShutdown
  afterInit handleConnection handleDisconnect
  $onInit $onDestroy $beforeInit $afterInit $beforeRoutesInit $afterRoutesInit $beforeListen $afterListen $onReady
  ngOnInit ngOnDestroy`.split(/\s+/),
);
/** Containers call these on what they have made. With a parameter, one is an ordinary method. */
const DISPOSERS = new Set(['destroy', 'dispose']);
const HOOK_DECORATORS =
  /^(post_?construct|pre_?destroy|(before|after)(load|insert|create|save|update|upsert|(soft)?remove|recover|delete|destroy))$/i;
const HIDING_TAGS = ['deprecated', 'internal', 'private', 'protected', 'hidden', 'ignore'];
const PLATFORM = /[\\/]node_modules[\\/](@types[\\/]node|@?typescript)[\\/]|[\\/]lib\.[\w.]+\.d\.ts$/;

function declares(target: Class, name: string): boolean {
  return Object.hasOwn(target.prototype, name) || !!ownRecord(target)?.members.has(name);
}

function matchesName(globs: string[] | undefined, { name }: SourceMethod): boolean {
  return !!globs && globMatcher(globs)(name).length > 0;
}

/** `@McpIgnore`, `exclude` and `exposed: false` in the config, which nothing overrules. */
export function vetoOf(member: ClassMethod, { filters }: DescribeState): string | undefined {
  const { owner, declared, method, record, label, configured } = member;
  const glob = filters.excludes(label) ?? filters.excludes(`${method.declaredIn.name}.${method.name}`);
  if (record.ignore || overridden(method).some(showsIgnore)) return 'It is marked @McpIgnore.';
  const declaring = lineage(owner).find((each) => declares(each, method.name)) ?? owner;
  const isIgnored = [owner, declaring].some((each) => ownRecord(each)?.ignore);
  if (isIgnored || [declared, method.declaredIn].some(showsIgnore)) return 'Its class is marked @McpIgnore.';
  if (configured?.options.exposed === false)
    return `"${configured.exposedBy!.key}" in the "tools" option keeps it out.`;
  if (glob) return `It matches "${glob}" in the "exclude" option.`;
  return matchesName(toolScanOf(member)?.exclude, method) ? `It matches @ToolScan's "exclude".` : undefined;
}

/**
 * The nearest `@ToolScan`. On a base class it covers that class's methods, and none that a subclass adds. One that has no
 * `exclude` keeps that of its base, so that a new prefix cannot open what was shut.
 */
export function toolScanOf({ owner, declared, method }: ClassMethod): ToolScanOptions | undefined {
  const marked = lineage(owner).find((each) => ownRecord(each)?.scan);
  if (!marked) return undefined;
  const isCovered =
    marked === owner ||
    method.name in marked.prototype ||
    sourceLineage(declared.base).some(
      (base) => base.name === marked.name && base.methods().some(({ name }) => name === method.name),
    );
  const exclude = lineage(marked)
    .map((each) => ownRecord(each)?.scan?.exclude)
    .find(Boolean);
  return isCovered ? { ...ownRecord(marked)!.scan, exclude } : undefined;
}

/** Why a method that bears no mark of its own is no part of what its class offers. */
function unfitness({ owner, declared, method }: ClassMethod): string | undefined {
  if (method.visibility !== 'public') return `It is ${method.visibility}.`;
  if (method.static) return 'It is static.';
  if (method.kind === 'accessor') return 'It is an accessor.';
  const isDisposer = DISPOSERS.has(method.name) && owner.prototype[method.name]?.length === 0 && !method.decorators[0];
  if (isDisposer || HOOKS.has(method.name) || method.decorators.some(({ name }) => HOOK_DECORATORS.test(name))) {
    return 'It is a hook of the language or of a framework.';
  }
  if (PLATFORM.test(method.location?.file ?? '')) return 'It is inherited from a class of Node or of the language.';
  const tag = HIDING_TAGS.find((name) => hasTag(method, name) || hasTag(declared, name));
  return tag && `It is @${tag}.`;
}

/** Leaves out a generated route that no option names, and says so. */
function unnamedRoute({ routed, method, label, configured }: ClassMethod, state: DescribeState): string | undefined {
  if (!routed?.first.mustBeNamed || configured?.named || state.filters.names(label)) return undefined;
  const message = 'A decorator generated this route, and a sweep takes such a route only if an option names it.';
  const fix = `To serve it, name "${label}" in the "include" or the "tools" option. To leave it out, put it in "exclude".`;
  state.warnings.push({ code: 'generated-route', subject: label, location: method.location, message, fix });
  return message;
}

function sweep(member: ClassMethod, state: DescribeState): Exposure {
  const { method, label } = member;
  const { options, filters } = state;
  const isRoute = member.routed !== undefined;
  const scan = toolScanOf(member);
  const isExposed = options.expose === 'public' || (options.expose === 'routes' && isRoute);
  if (!scan && !isExposed) return { reason: 'It has no mark, and no sweep covers it.' };
  const isIncluded = filters.includes(label);
  const reason =
    unfitness(member) ??
    (method.kind === 'property' && !isRoute ? 'It is a property, and has no mark.' : undefined) ??
    (scan?.include && !matchesName(scan.include, method) ? `It is not in @ToolScan's "include".` : undefined) ??
    (isIncluded ? undefined : 'It is not in the "include" option.') ??
    unnamedRoute(member, state);
  return reason ? { reason } : { by: scan ? '@ToolScan' : `expose: '${options.expose}'`, swept: true };
}

/** Our own marks of a tool. */
export function toolMarkOf({ method, record }: ClassMethod): string | undefined {
  if (record.mcpTool) return '@McpTool';
  if (record.tool) return '@Tool';
  return overridden(method).some((each) => hasTag(each, 'mcpTool')) ? '@mcpTool' : undefined;
}

/** `exposed: true` in the config. A plain key acts as a mark, though on no private method, and a glob as a sweep. */
function exposureByConfig(member: ClassMethod, { key, isGlob }: NonNullable<Configured['exposedBy']>): Exposure {
  const { visibility, kind } = member.method;
  const by = `"${key}" in the "tools" option`;
  if (!isGlob && visibility === 'public' && kind !== 'accessor') return { by };
  const reason = unfitness(member) ?? (kind === 'property' ? 'It is a property, and has no mark.' : undefined);
  return reason ? { reason } : { by, swept: true };
}

/** For a method with none of our marks: the config decides, then the parsers in any order, and then the sweeps. */
export function decideExposure(member: ClassMethod, answers: Answers, state: DescribeState): Exposure {
  const [against] = sayExposed(answers, false);
  const opener = member.configured?.exposedBy;
  if (opener && !(against && opener.isGlob)) return exposureByConfig(member, opener);
  if (against) return { reason: `The parser "${against.id}" keeps it out.` };
  const backers = sayExposed(answers, true);
  if (backers.length === 0) return sweep(member, state);
  // A parser cannot see that a method is private, so a mark on the class must not open it.
  const marker = backers.find(({ parser }) => hasMarkOf(parser, member.method));
  const reason =
    marker && member.method.kind !== 'accessor' ? undefined : (unfitness(member) ?? unnamedRoute(member, state));
  return reason ? { reason } : { by: `the parser "${(marker ?? backers[0]!).id}"` };
}
