import { lineage, type MemberRecord, memberRecord, ownRecord } from '../../api/decorators/records.js';
import { isProjectError, type Problem, ProjectError } from '../../api/errors/problem.js';
import type { Entry } from '../../catalog/catalog.js';
import { type Answers, askOfMethod } from '../plugins/chain.js';
import type { Address } from '../../api/controllers.js';
import type { Source } from '../../api/parser.js';
import type { SourceMethod } from '../source.js';
import type { InternalMethodInfo } from '../plugins/own-records.js';
import { configOf } from './candidates.js';
import type { Candidate, ClassMethod } from './class-method.js';
import { guardProblem, isHosted, skippedGuards } from './guards.js';
import { mergeArgs } from './tool-configs.js';
import { decideExposure, toolMarkOf, vetoOf } from './exposure.js';
import { memberMarkProblems, scanProblems } from './mark-options.js';
import type { RouteDescriber, ServedRoute } from '../routes/index.js';
import type { DescribeState } from '../state.js';

/** A method that is to become an entry. One with several marks is selected once for each. */
export interface Selected extends ClassMethod {
  kind: Entry['kind'];
  info: InternalMethodInfo;
  answers: Answers;
  /** What exposes it, in words. */
  by: string;
  swept?: true;
  route?: ServedRoute;
  /** It has guards that only its application can run, so it is called through that. */
  hosted?: true;
}

export function sourceOf({ doc, decorators, location }: Source): Source {
  return { doc, decorators, location };
}

function addressOf({ verb, path, version, host }: Address): Address {
  return { verb: verb.toUpperCase(), path, ...(version !== undefined && { version }), ...(host && { host }) };
}

export function methodInfo(
  { owner, declared, method, configured, routed }: ClassMethod,
  record: MemberRecord,
): InternalMethodInfo {
  return {
    ...sourceOf(method),
    owner,
    name: method.name,
    class: sourceOf(declared),
    ...(routed?.addresses[0] && { route: addressOf(routed.first) }),
    record,
    configured,
    parameterNames: () => method.parameterNames?.() ?? [],
  };
}

export function methodsOf(candidate: Candidate, generated: SourceMethod[] = []): ClassMethod[] {
  const { owner, declared } = candidate;
  return [...declared.methods(), ...generated].map((method) => {
    const record = memberRecord(owner, method.name, method.static);
    return { ...candidate, method, record, label: `${declared.name}.${method.name}` };
  });
}

/** A marked method that fails stops the start. A swept one is skipped, with a warning. */
export function reject(
  { method, label, swept }: ClassMethod & { swept?: true },
  problems: Problem[],
  state: DescribeState,
): void {
  const placed = problems.map((problem) => ({ location: method.location, subject: label, ...problem }));
  if (!swept) return void state.problems.push(...placed);
  state.warnings.push(...placed.map((problem) => ({ ...problem, message: `Skipped. ${problem.message}` })));
  state.skipped.push({ method: label, location: method.location, reason: placed[0]!.message });
}

/** Each of our marks, with the record that the parsers see for it. */
function ourMarks(member: ClassMethod): { kind: Entry['kind']; by: string; record: MemberRecord }[] {
  const { mcpTool, tool, resource, prompt, completions, ...rest } = member.record;
  const by = toolMarkOf(member);
  return [
    by && { kind: 'tool' as const, by, record: { ...rest, mcpTool, tool } },
    resource && { kind: 'resource' as const, by: '@McpResource', record: { ...rest, resource } },
    prompt && { kind: 'prompt' as const, by: '@McpPrompt', record: { ...rest, prompt } },
    ...(completions ?? []).map((one) => ({
      kind: 'completion' as const,
      by: '@McpComplete',
      record: { ...rest, completions: [one] },
    })),
  ].filter((mark) => !!mark);
}

function notAMethod({ owner, declared }: Candidate, members: ClassMethod[]): Problem[] {
  const methods = new Set(members.filter(({ method }) => method.kind !== 'accessor').map(({ method }) => method.name));
  return lineage(owner)
    .flatMap((each) => [...(ownRecord(each)?.members ?? []), ...(ownRecord(each)?.statics ?? [])])
    .filter(([name, said]) => !methods.has(name) && (said.mcpTool ?? said.tool ?? said.resource ?? said.prompt))
    .map(([name]) => ({
      code: 'not-a-method',
      location: members.find(({ method }) => method.name === name)?.method.location ?? declared.location,
      subject: `${declared.name}.${name}`,
      message: 'It is marked, but the source shows no method or function of that name.',
      fix: 'Mark a method. If this is one, compile the project again.',
    }));
}

function selectMember(member: ClassMethod, state: DescribeState): Selected[] | string {
  const veto = vetoOf(member, state);
  if (veto) return veto;
  const wrong = memberMarkProblems(member.owner, member.method.name, member.method.static);
  if (wrong.length > 0) {
    reject(member, wrong, state);
    return [];
  }
  const ask = (record: MemberRecord): Pick<Selected, 'info' | 'answers' | 'record'> => {
    const info = methodInfo(member, record);
    return { info, record, answers: askOfMethod(state.chains, info, member.label) };
  };
  const marked = ourMarks(member).map((mark) => ({ ...member, ...mark, ...ask(mark.record) }));
  if (marked.length > 0) return member.method.kind === 'accessor' ? 'It is an accessor.' : marked;
  const asked = ask(member.record);
  const exposure = decideExposure(member, asked.answers, state);
  if ('reason' in exposure && member.configured?.exposedBy?.isGlob === false) {
    const message = `The "tools" option cannot expose it. ${exposure.reason}`;
    const fix = 'Make it a public method, or mark it with @McpTool().';
    state.warnings.push({
      code: 'not-exposable',
      subject: member.label,
      location: member.method.location,
      message,
      fix,
    });
  }
  return 'reason' in exposure ? exposure.reason : [{ ...member, ...asked, ...exposure, kind: 'tool' }];
}

/** Its `record` as if `@McpTool` had said what the config does. The parsers still see the decorator's own words. */
function withConfig(selected: Selected): Selected {
  const { kind, record, configured } = selected;
  if (kind !== 'tool' || !configured) return selected;
  const { exposed: _exposed, ignoreFindings: _ignored, args, ...options } = configured.options;
  const mcpTool = { ...record.mcpTool, ...options, ...(args && { args: mergeArgs(record.mcpTool?.args, args) }) };
  return { ...selected, record: { ...record, mcpTool } };
}

/** The methods of one class that are exposed. Each of the others goes to `state.skipped`, with the reason. */
export function selectMethods(candidate: Candidate, routes: RouteDescriber, state: DescribeState): Selected[] {
  const { name: subject, location } = candidate.declared;
  const wrong = scanProblems(candidate.owner);
  state.problems.push(...wrong.map((problem) => ({ ...problem, subject, location })));
  if (wrong.length > 0) return [];
  const members = methodsOf(candidate, routes.generatedIn(candidate.declared)).map((each) => ({
    ...each,
    routed: routes.routedOf(each),
    configured: configOf(each.declared, each.method, state),
  }));
  state.problems.push(...notAMethod(candidate, members));
  return members.flatMap((member) => {
    const selected = selectMember(member, state);
    if (typeof selected === 'string') {
      state.skipped.push({ method: member.label, location: member.method.location, reason: selected });
      return [];
    }
    return selected.flatMap((each) => {
      try {
        const configured = withConfig(each);
        const route = routes.serve(configured);
        const skipped = route ? [] : skippedGuards(configured, state);
        if (skipped.length === 0) return { ...configured, route };
        if (isHosted(configured, skipped, state)) return { ...configured, hosted: true };
        throw new ProjectError(skipped.map(guardProblem));
      } catch (error) {
        if (!isProjectError(error)) throw error;
        reject(each, error.problems, state);
        return [];
      }
    });
  });
}
