// The top of the page: what is serving, and what went wrong.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Problem } from './parts.js';
import { server } from './server.js';

function phaseOf(): [phase: string, text: string] {
  const { status, isOffline } = server;
  if (isOffline) return ['offline', 'Not connected'];
  if (!status) return ['loading', 'Connecting'];
  const loaded = `Loaded in ${((status.loadMs ?? 0) / 1000).toFixed(1)} s`;
  return [
    status.phase,
    { loading: 'Loading…', ready: loaded, failed: status.crash ? 'Stopped' : 'Load failed' }[status.phase],
  ];
}

export function TopBar(): VNode {
  const [isCopied, setCopied] = useState(false);
  const [phase, text] = phaseOf();
  const url = new URL('/mcp', location.href).href;
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(url);
    setCopied(true);
    setTimeout(() => setCopied(false), 1200);
  };
  return (
    <header>
      <img src="/page/icon.svg" alt="" width="24" height="24" />
      <h1>
        <span id="server">{server.catalog?.name ?? 'class2mcp'}</span>{' '}
        <span id="version">{server.catalog?.version}</span>
      </h1>
      <p id="status" role="status" data-phase={phase}>
        {text}
      </p>
      <button id="endpoint" type="button" title="Copy the server's URL" onClick={copy}>
        {isCopied ? 'Copied' : url}
      </button>
    </header>
  );
}

export function Problems(): VNode {
  const [dismissedAt, dismiss] = useState(0);
  const { serving, crash, problems: unloaded = [] } = server.status ?? {};
  const isOver = unloaded.length === 0;
  const problems = isOver && crash && crash.at !== dismissedAt ? crash.problems : unloaded;
  const headings = crash
    ? [
        `The process crashed at ${new Date(crash.at).toLocaleTimeString()}, and was started again.`,
        'The process crashed. Nothing is serving.',
      ]
    : ['Your change did not load. The last good version is still serving.', 'Nothing is serving.'];
  return (
    <div id="problems" role="alert" tabIndex={0} hidden={problems.length === 0}>
      {problems.length > 0 && (
        <header>
          <h2>{headings[serving ? 0 : 1]}</h2>
          {isOver && (
            <button type="button" onClick={() => dismiss(crash!.at)}>
              Dismiss
            </button>
          )}
        </header>
      )}
      {problems.map((problem) => (
        <Problem {...problem} />
      ))}
    </div>
  );
}
