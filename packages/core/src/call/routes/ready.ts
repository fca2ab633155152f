import type { OpenCatalog } from '../../catalog/catalog.js';
import type { CallEnvironment } from '../environment.js';
import type { CheckedTool } from '../tool.js';

type EnvironmentOf = (catalog: OpenCatalog) => CallEnvironment;

async function holdTools(
  environment: CallEnvironment,
  tools: Map<string, CheckedTool>,
  environmentOf: EnvironmentOf,
): Promise<void> {
  const { catalog } = environment.classFacts;
  // An application that does not start leaves the tools as they are. Each call then says why it failed.
  const factsOf = await (await environment.routeCaller()).inspect().catch(() => undefined);
  if (!factsOf) return;
  const holding = (await import('./hold.js')).createHolding(catalog);
  const held = catalog.data.entries.flatMap((entry) => {
    if (entry.kind !== 'tool' || !entry.route) return [];
    const facts = factsOf(entry);
    if (!facts && entry.route.swept) tools.delete(entry.name);
    return (facts && holding.hold(entry, facts)) ?? [];
  });
  if (held.length === 0) return;
  const reshaped = environmentOf(holding.catalog);
  for (const entries of held) tools.get(entries.taken.name)!.takeAs(entries, reshaped);
}

/** `Registry.ready` for a catalog with routes: it fits their tools to the running application, once. */
export function createReady(
  environment: CallEnvironment,
  tools: Map<string, CheckedTool>,
  environmentOf: EnvironmentOf,
): () => Promise<void> | undefined {
  let isDone = false;
  let running: Promise<void> | undefined;
  return () =>
    isDone ? undefined : (running ??= holdTools(environment, tools, environmentOf).finally(() => (isDone = true)));
}
