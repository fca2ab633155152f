import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { ArgumentPanel } from './argument-panel.js';
import { textOf } from './json.js';
import type { FieldOrigin, ShownEntry } from './model.js';
import { Badge, JsonBlock, Problem } from './parts.js';
import { ResultPanel } from './result-panel.js';
import { workbenchOf } from './workbench.js';

function Summary({ entry }: { entry: ShownEntry }): VNode {
  const facts = [entry.uri, entry.method, entry.place, `about ${entry.tokens.toLocaleString('en')} tokens`];
  return (
    <section class="summary">
      <div>
        <h2>{entry.name}</h2>
        <Badge tone="accent">{entry.kind}</Badge>
        {entry.badges.map(({ text, tone }) => (
          <Badge tone={tone}>{text}</Badge>
        ))}
      </div>
      {entry.title && <strong>{entry.title}</strong>}
      <p class="description">{entry.description}</p>
      <p class="quiet">{facts.filter(Boolean).join(' · ')}</p>
    </section>
  );
}

function originRow({ of, field, value, parser, lost }: FieldOrigin): VNode {
  return (
    <tr>
      <th scope="row">
        {of && <code>{of} </code>}
        <span class={of ? 'quiet' : ''}>{field}</span>
      </th>
      <td>{textOf(value)}</td>
      <td>
        <Badge tone="accent">{parser}</Badge>
      </td>
      <td>
        {lost.map((each) => (
          <div class="lost">
            <Badge>{each.parser}</Badge> <s>{textOf(each.value)}</s>
            {each.ignored && ` (${each.ignored})`}
          </div>
        ))}
      </td>
    </tr>
  );
}

export function EntryView({ entry }: { entry: ShownEntry }): VNode {
  const workbench = workbenchOf(entry);
  const origins = useMemo(() => entry.origins.map(originRow), [entry]);
  return (
    <>
      <Summary entry={entry} />
      {entry.findings.length > 0 && (
        <section class="findings">
          {entry.findings.map((each) => (
            <Problem {...each} />
          ))}
        </section>
      )}
      <div class="workbench">
        <ArgumentPanel entry={entry} workbench={workbench} />
        <ResultPanel workbench={workbench} />
      </div>
      <section class="card origins">
        <header>
          <h3>Where each field came from</h3>
        </header>
        <table>
          <thead>
            <tr>
              {['Field', 'Value', 'Answered by', 'Lost'].map((text) => (
                <th scope="col">{text}</th>
              ))}
            </tr>
          </thead>
          <tbody>{origins}</tbody>
        </table>
      </section>
      <details class="card">
        <summary>Definition, as a client gets it</summary>
        <div class="body">
          <JsonBlock value={entry.definition} />
        </div>
      </details>
    </>
  );
}
