// The two kinds of question for a person: a form, and a page to open.
import { type ElicitRequestFormParams, type InputRequest, isSpecType } from '@modelcontextprotocol/server';
import { isRecord, type JsonSchema } from '../../api/json.js';
import { Refusal } from '../dispatch/failures.js';

/** Before this revision, a form has no lists, and its choices are titled by `enumNames`. */
const LISTS_SINCE = '2025-11-25';

const isForm = (requestedSchema: unknown): boolean =>
  isSpecType.ElicitRequestFormParams({ mode: 'form', message: '', requestedSchema });

/** Throws for a form that the protocol does not allow, which a client would refuse or show wrongly. */
export function formQuestion(message: string, schema: JsonSchema): InputRequest {
  if (typeof message !== 'string') throw new TypeError('The message of context.elicit must be a string.');
  const requestedSchema = { properties: {}, ...schema };
  if (!isForm(requestedSchema)) {
    const fields = isRecord(requestedSchema.properties) ? Object.entries(requestedSchema.properties) : [];
    const bad = fields.find(([, field]) => !isForm({ type: 'object', properties: { field } }));
    throw new TypeError(
      `The form of context.elicit is not valid${bad ? ` at ${JSON.stringify(bad[0])}` : ''}. A form has the type "object", ` +
        'and each property is a string, a number, a boolean, a choice of strings or a list of such choices.',
    );
  }
  return { method: 'elicitation/create', params: { mode: 'form', message, requestedSchema } } as InputRequest;
}

export function urlQuestion(message: string, url: string): InputRequest {
  if (typeof message !== 'string') throw new TypeError('The message of context.elicitUrl must be a string.');
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed?.protocol !== 'https:' && parsed?.protocol !== 'http:') {
    throw new TypeError('The URL of context.elicitUrl must be a whole https or http URL.');
  }
  return { method: 'elicitation/create', params: { mode: 'url', message, url: parsed.href } } as InputRequest;
}

/** A form as a client of that revision reads it. Throws `Refusal` if it cannot. */
export function formFor(form: ElicitRequestFormParams, version: string | undefined): ElicitRequestFormParams {
  if (version === undefined || version >= LISTS_SINCE) return form;
  const fields = Object.entries(form.requestedSchema.properties).map(([name, field]) => {
    if (field.type === 'array') {
      const message = `This call asks for a list of choices, which a client of revision ${version} cannot show.`;
      throw new Refusal('missing-capability', message);
    }
    if (!('oneOf' in field)) return [name, field];
    const { oneOf, ...rest } = field;
    return [name, { ...rest, enum: oneOf.map((each) => each.const), enumNames: oneOf.map((each) => each.title) }];
  });
  return { ...form, requestedSchema: { ...form.requestedSchema, properties: Object.fromEntries(fields) } };
}
