import type { VNode } from 'preact';
import { isFinished } from './form.js';
import { getToken, headers, isAuthorization, readHeaders, setToken } from './headers.js';
import { parse } from './json.js';
import type { ShownCatalog } from './model.js';
import { Badge, submitting } from './parts.js';
import { redraw } from './redraw.js';
import { server } from './server.js';

const EXAMPLE_BODY = '{ "email": "", "password": "" }';

function bound(name: string, initial = ''): { value: string; onInput(event: Event): void } {
  return {
    value: headers.typed[name] ?? initial,
    onInput({ currentTarget }) {
      headers.typed[name] = (currentTarget as HTMLInputElement).value;
      redraw();
    },
  };
}

/** The form that gets a token. */
function Access({ access }: { access: NonNullable<ShownCatalog['access']> }): VNode {
  const [path, body] = [bound('/path'), bound('/body', EXAMPLE_BODY)];
  const { problem } = parse(body.value);
  async function submit(form: HTMLFormElement): Promise<void> {
    if (headers.isAsking || !isFinished(form)) return;
    const values = Object.fromEntries(new FormData(form)) as Record<string, string>;
    await getToken(access.by === 'login' ? { values } : { path: path.value.trim(), body: body.value });
    if (!headers.isOpen) document.querySelector<HTMLElement>('#arguments .primary')?.focus();
  }
  return (
    <form class="access fields" aria-label="Get a token" onSubmit={submitting(submit)}>
      {access.by === 'login' ? (
        access.fields.map(({ name, isSecret }) => (
          <label key={name}>
            {name}
            <input name={name} type={(isSecret ? 'password' : 'text') as 'text'} autocomplete="off" {...bound(name)} />
          </label>
        ))
      ) : (
        <>
          <label>
            Login route
            <input required placeholder="/auth/login" spellcheck={false} {...path} />
          </label>
          <label>
            JSON to post to it
            <textarea
              class="json"
              spellcheck={false}
              data-unfinished={problem}
              aria-invalid={Boolean(problem)}
              {...body}
            />
          </label>
        </>
      )}
      {(problem ?? headers.refusal) && (
        <p class="issue" role="alert">
          {problem ?? headers.refusal}
        </p>
      )}
      <div class="actions">
        <button aria-disabled={headers.isAsking}>{access.by === 'login' ? 'Sign in' : 'Get a token'}</button>
        {headers.signIn && (
          <button type="button" onClick={() => setToken(undefined)}>
            Sign out
          </button>
        )}
      </div>
    </form>
  );
}

/** One for all entries. Closed, it still says what is set. */
export function HeadersPanel(): VNode {
  const { list, problem } = readHeaders();
  const access = server.catalog?.access;
  const nameOf = (header: [string, string]): string => {
    if (!isAuthorization(header) || !/^Bearer /i.test(header[1])) return `${header[0]} set`;
    return headers.signIn ? 'signed in' : 'bearer token set';
  };
  const type = ({ currentTarget }: Event): void => {
    Object.assign(headers, { text: (currentTarget as HTMLTextAreaElement).value, signIn: undefined });
    redraw();
  };
  const toggle = (event: Event): void => {
    event.preventDefault();
    headers.isOpen = !headers.isOpen;
    redraw();
  };
  return (
    <details class="headers" open={headers.isOpen}>
      <summary onClick={toggle}>
        Headers{' '}
        {problem ? (
          <Badge tone="bad">not valid</Badge>
        ) : (
          list.map((header) => <Badge tone="good">{nameOf(header)}</Badge>)
        )}
      </summary>
      <textarea
        class="json"
        aria-label="Headers"
        aria-invalid={Boolean(problem)}
        placeholder="A token, or Name: value"
        spellcheck={false}
        value={headers.text}
        onInput={type}
      />
      {problem && <p class="issue">{problem}</p>}
      <p class="quiet">With none, you have every scope. With any, you are an HTTP caller like any other.</p>
      {access && <Access access={access} />}
    </details>
  );
}
