import type { VNode } from 'preact';
import { Form, isFinished } from './form.js';
import { JsonInput, TextInput } from './inputs.js';
import { issuesIn } from './issues.js';
import { isObject, textOf } from './json.js';
import type { Schema } from './model.js';
import { JsonBlock, submitting } from './parts.js';
import { redraw } from './redraw.js';
import { post } from './requests.js';
import type { Question } from './run.js';

interface Wording {
  message: string;
  body?: VNode;
  verb: string;
  /** What the draft must satisfy. */
  schema?: Schema;
  response(this: void): unknown;
}

function wordingOf({ key, method, params = {}, draft }: Question): Wording {
  const slot = { draft, root: {}, schema: {}, empty: undefined };
  if (method === 'sampling/createMessage') {
    const content = (): unknown => ({ type: 'text', text: draft.at(['Answer']) ?? '' });
    return {
      message: 'The method asks the model. Answer in its place.',
      body: (
        <>
          <JsonBlock value={params} />
          <TextInput {...slot} path={['Answer']} label="The model's answer" />
        </>
      ),
      verb: 'Answer',
      response: () => ({ role: 'assistant', model: 'class2mcp-dev', content: content() }),
    };
  }
  if (method === 'roots/list') {
    return {
      message: 'The method asks for the client\'s roots, such as [{ "uri": "file:///project" }].',
      body: <JsonInput {...slot} schema={{ type: 'array' }} path={['Roots']} />,
      verb: 'Answer',
      response: () => ({ roots: draft.at(['Roots']) ?? [] }),
    };
  }
  const message = textOf(params.message);
  if (params.mode === 'url') {
    const url = textOf(params.url);
    const link = (
      <a href={/^https?:/i.test(url) ? url : undefined} target="_blank" rel="noreferrer">
        {url}
      </a>
    );
    return { message, body: link, verb: 'Continue', response: () => ({ action: 'accept' }) };
  }
  const schema: Schema = isObject(params.requestedSchema) ? params.requestedSchema : {};
  const fields = Object.entries(schema.properties ?? {});
  if (key === 'confirm' && fields.map(([name]) => name).join() === 'confirm') {
    return { message, verb: 'Confirm', response: () => ({ action: 'accept', content: { confirm: true } }) };
  }
  const defaults = Object.fromEntries(fields.map(([name, field]) => [name, field.default]));
  draft.initial = defaults;
  const response = (): unknown => ({ action: 'accept', content: { ...defaults, ...(draft.value as object) } });
  return { message, body: <Form draft={draft} schema={schema} />, verb: 'Answer', schema, response };
}

/** One of the server's questions, put to the person. */
export function QuestionView({ question }: { question: Question }): VNode {
  const { message, body, verb, schema, response } = wordingOf(question);
  const { draft, answer } = question;
  // A wrong answer would end the call, so the server's own check is asked first.
  async function submit(form: HTMLFormElement): Promise<void> {
    if (!isFinished(form)) return;
    const given = response() as { content?: unknown };
    const checking = schema && post('/api/check', { schema, value: given.content });
    const problems = (await checking?.then((reply) => reply.json() as Promise<string[]>).catch(() => [])) ?? [];
    if (problems.length === 0) return answer(given);
    draft.issues = issuesIn(problems.join('\n'));
    // A problem that no field shows is left for the server to say.
    if (draft.issues.size === 0) return answer(given);
    redraw();
    form.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
  }
  return (
    <form class="question fields" tabIndex={-1} aria-label="Question" onSubmit={submitting(submit)}>
      <p>{message}</p>
      {body}
      <div class="actions">
        <button class="primary">{verb}</button>
        {question.method === 'elicitation/create' && (
          <button type="button" onClick={() => answer({ action: 'decline' })}>
            Decline
          </button>
        )}
      </div>
    </form>
  );
}
