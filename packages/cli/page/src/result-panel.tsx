import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { contentOf } from './content.js';
import { focusArguments, focusFirst } from './focus.js';
import { headers, setToken } from './headers.js';
import { childOf, parse, textOf } from './json.js';
import { Badge, JsonBlock } from './parts.js';
import { QuestionView } from './question-view.js';
import { redraw } from './redraw.js';
import type { Run } from './run.js';
import { server } from './server.js';
import { tokenIn } from './token.js';
import { start, type Workbench } from './workbench.js';

function stateOf({ state, task, failure, ms }: Run): VNode {
  if (state === 'running') return <Badge tone="accent">{task ? 'Running as a task' : 'Running'}</Badge>;
  if (state === 'asking') return <Badge tone="warn">Waiting for you</Badge>;
  if (state === 'cancelled') return <Badge>Cancelled</Badge>;
  const [word, tone] = failure === undefined ? ['OK', 'good'] : ['Error', 'bad'];
  return <Badge tone={tone}>{`${word} · ${Math.round(ms)} ms`}</Badge>;
}

function tokenOf({ response }: Run): string | undefined {
  const text = textOf(['content', 0, 'text'].reduce(childOf, response?.result));
  return tokenIn(response?.result?.structuredContent ?? parse(text).value ?? text);
}

function openHeaders(): void {
  headers.isOpen = true;
  redraw();
  focusFirst(document.querySelector('.access') ?? document.querySelector('.headers'));
}

function Outcome({ workbench, run }: { workbench: Workbench; run: Run }): VNode {
  const { response, failure, nextId } = run;
  const { result, error } = response!;
  const readable = useMemo(() => (result ? contentOf(result) : <pre>{failure}</pre>), [run]);
  const token = useMemo(() => (failure === undefined ? tokenOf(run) : undefined), [run]);
  const isUsed = token !== undefined && headers.text.includes(token);
  const next = (): void =>
    start(workbench, { method: 'tools/call', params: { name: 'get_result', arguments: { id: nextId } } });
  const remedy = { login: 'Sign in', route: 'Get a token', none: 'Paste a token' }[
    server.catalog?.access?.by ?? 'none'
  ];
  return (
    <>
      {run.showsRaw ? (
        <JsonBlock value={result ?? error} />
      ) : (
        <div class={failure === undefined ? 'stack' : 'stack failed'}>{readable}</div>
      )}
      <div class="actions">
        {nextId !== undefined && (
          <button type="button" onClick={next}>
            Next part
          </button>
        )}
        {token && (
          <button type="button" aria-pressed={isUsed} onClick={() => setToken(isUsed ? undefined : token)}>
            Use as bearer token
          </button>
        )}
        {/^HTTP 40[13]\b/.test(failure ?? '') && (
          <button type="button" onClick={openHeaders}>
            {remedy}…
          </button>
        )}
      </div>
    </>
  );
}

export function ResultPanel({ workbench }: { workbench: Workbench }): VNode {
  const { run } = workbench;
  const toggleRaw = (): void => {
    run!.showsRaw = !run!.showsRaw;
    redraw();
  };
  const cancel = (): void => {
    run!.cancel();
    focusArguments(workbench.draft);
  };
  return (
    <section class="card result" aria-label="Result">
      <header>
        <h3>Result</h3>
        <span role="status">{run && stateOf(run)}</span>
        {run?.state === 'ended' && (
          <button type="button" aria-pressed={run.showsRaw} onClick={toggleRaw}>
            Raw
          </button>
        )}
        {(run?.state === 'running' || run?.state === 'asking') && (
          <button type="button" onClick={cancel}>
            Cancel
          </button>
        )}
      </header>
      <div class="body">
        {!run && <p class="quiet">Nothing has run yet.</p>}
        {run?.state === 'running' && <progress key={!run.progress} aria-label="Progress" {...run.progress} />}
        {run?.state === 'running' && run.task?.status && <p>{run.task.status}</p>}
        <div class="stack notices">
          {run?.notices.map((notice) => (
            <code class="quiet">{notice}</code>
          ))}
        </div>
        {run?.question && <QuestionView key={run.question} question={run.question} />}
        {run?.state === 'ended' && <Outcome workbench={workbench} run={run} />}
      </div>
    </section>
  );
}
