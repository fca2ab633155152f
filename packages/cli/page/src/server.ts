// What the page knows of the dev server, kept up to date.
import type { ShownCatalog, Status } from './model.js';
import { redraw } from './redraw.js';

interface Server {
  status?: Status;
  isOffline: boolean;
  catalog?: ShownCatalog;
  /** Why the last fetch of a catalog failed. */
  catalogProblem?: string;
}

export const server: Server = { isOffline: false };

type News = Status | 'offline';

/** A browser has six connections to a server for all its tabs. So one tab holds the stream, and tells the others. */
function listen(hear: (news: News) => void): void {
  const tabs = new BroadcastChannel('status');
  let held: News | undefined;
  const tell = (news: News): void => {
    tabs.postMessage((held = news));
    hear(news);
  };
  tabs.addEventListener('message', ({ data }: MessageEvent<News | 'opened'>) => {
    if (data !== 'opened') hear(data);
    else if (held) tabs.postMessage(held);
  });
  tabs.postMessage('opened');
  void navigator.locks.request('status', () => {
    const events = new EventSource('/api/status');
    events.addEventListener('message', ({ data }) => tell(JSON.parse(data as string) as Status));
    events.addEventListener('error', () => tell('offline'));
    // The lock passes to another tab when this one closes.
    return new Promise(() => {});
  });
}

/** Calls `onCatalog` once each version's catalog is drawn. */
export function followServer(onCatalog: () => void): void {
  let wanted: string | undefined;
  async function fetchCatalog(version: string): Promise<void> {
    const response = await fetch('/api/catalog');
    if (!response.ok) throw new Error(await response.text());
    const catalog = (await response.json()) as ShownCatalog;
    if (version !== wanted) return;
    Object.assign(server, { catalog, catalogProblem: undefined });
    redraw();
    onCatalog();
  }
  listen((news) => {
    server.isOffline = news === 'offline';
    if (news !== 'offline') server.status = news;
    redraw();
    const serving = server.status?.serving;
    if (serving === wanted) return;
    wanted = serving;
    if (!serving) return;
    fetchCatalog(serving).catch((error: Error) => {
      wanted = undefined;
      server.catalogProblem = `The list could not be fetched. ${error.message}`;
      redraw();
    });
  });
}
