import type { RestatingParser } from '../../api/dto-library.js';
import type { Problem } from '../../api/errors/problem.js';
import type { Field, Shape, TypeTable } from '../../catalog/shape.js';
import { addAnswer, type Answer, type Answers, winner } from '../plugins/chain.js';
import type { Plugin } from '../plugins/plugins.js';
import { expectedOf } from './keyword-fit.js';
import { narrow } from './narrow.js';
import { isOptional } from './obstacles.js';
import type { Direction, ValueReading } from './reading.js';

/** Where the complaints about parsers' answers go. */
export interface Complaints {
  problems: Problem[];
  warnings: Problem[];
}

/** These change the shape, and the others are then held against what is left. */
const NARROWING = ['schema.type', 'schema.enum', 'schema.const'];

/** A library may read text more widely than these keywords do. */
const OF_TEXT = new Set(['format', 'pattern', 'maxLength', 'items', 'allOf']);

/** The answers that the code itself gives, which come last: those of a schema, and then those of the signature. */
const OWN_WORDS = new Set(['schema', 'signature']);

const restates = ({ parser }: Plugin): RestatingParser['restates'] => (parser as RestatingParser).restates;

function withSignature(value: ValueReading, direction: Direction): Answers['fields'] {
  const fields = new Map([...value.answers.fields].map(([key, list]) => [key, list.map((answer) => ({ ...answer }))]));
  for (const [keyword, said] of Object.entries(value.source.stated?.keywords ?? {})) {
    addAnswer(fields, keyword === 'description' ? keyword : `schema.${keyword}`, 'schema', said);
  }
  addAnswer(fields, 'name', 'signature', value.source.name);
  addAnswer(fields, 'required', value.source.stated ? 'schema' : 'signature', !isOptional(value));
  if (direction === 'input') addAnswer(fields, 'schema.default', 'signature', value.source.default);
  return fields;
}

function complain(answer: Answer, keyword: string, { source, subject }: ValueReading, complaints: Complaints): void {
  const expected = expectedOf(keyword, answer.value);
  const said = `The parser "${answer.parser}" gives "${source.name}" the ${keyword} ${JSON.stringify(answer.value)}`;
  const place = { location: source.location, subject };
  answer.ignored = expected ? `It must be ${expected}.` : 'It contradicts the type.';
  if (expected) {
    const fix = 'Correct what the parser reads there.';
    complaints.problems.push({
      ...place,
      code: 'invalid-keyword',
      message: `${said}, which must be ${expected}.`,
      fix,
    });
  } else if (!OWN_WORDS.has(answer.parser)) {
    const message = `${said}, which contradicts its type, and is ignored.`;
    complaints.warnings.push({ ...place, code: 'contradicts-type', message, fix: 'Change the type, or the rule.' });
  }
}

/** Settles each field of a parameter or property: the first answer that its type allows wins. */
export function resolveField(
  value: ValueReading,
  typed: Shape,
  { direction, types, complaints }: { direction: Direction; types: TypeTable; complaints: Complaints },
): { field: Field; trace: Answers['fields'] } {
  const fields = withSignature(value, direction);
  const keywords: [string, unknown][] = [];
  let shape = typed;
  let [validated, approximate] = [false, false];
  const isValidator = ({ parser }: Answer): boolean =>
    value.answers.all.some(({ plugin }) => plugin.id === parser && restates(plugin) === 'validation');
  for (const key of new Set([...NARROWING, ...fields.keys()])) {
    if (!key.startsWith('schema.')) continue;
    const keyword = key.slice('schema.'.length);
    for (const answer of fields.get(key) ?? []) {
      const narrowed = expectedOf(keyword, answer.value) ? undefined : narrow(shape, keyword, answer.value, types);
      if (!narrowed) {
        complain(answer, keyword, value, complaints);
        continue;
      }
      // A result is held to its type alone: the application does not check it against its rules for input.
      if (direction === 'input') shape = narrowed.shape;
      keywords.push(...Object.entries(narrowed.keywords));
      validated ||= OF_TEXT.has(keyword) && isValidator(answer);
      approximate ||=
        OF_TEXT.has(keyword) &&
        keyword !== 'maxLength' &&
        answer.parser === 'schema' &&
        value.source.stated!.approximate;
      break;
    }
  }
  const key = value.source.name;
  const name = winner<string>({ fields }, 'name')!;
  const description = winner<string>({ fields }, 'description');
  const restName = value.answers.all.find(({ plugin, said }) => restates(plugin) && said.has('name'));
  const [first, ...others] = fields.get('required')!;
  const demanded = first!.value === true && isValidator(first!) && others[0]!.value === false;
  const sentAs = (restName?.said.get('name') as string | undefined) ?? key;
  const field: Field = {
    name,
    ...(name !== key && { key }),
    ...(name !== sentAs && { sentAs }),
    shape,
    required: winner<boolean>({ fields }, 'required')! && (direction === 'input' || !isOptional(value)),
    ...(demanded && { demanded }),
    ...(description && { description }),
    ...(keywords.length > 0 && { schema: Object.fromEntries(keywords) }),
    ...(validated && { validated }),
    ...(approximate && { approximate }),
  };
  return { field, trace: fields };
}
