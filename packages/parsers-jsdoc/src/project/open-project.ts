import { pathToFileURL } from 'node:url';
import { ProjectError, type SourceProject, type SourceProjectOptions } from '@class2mcp/core/internal';

/** These run TypeScript themselves, but lack the parts of Node that the compiler's client and our loader use. */
const otherRuntime = (): string | undefined =>
  process.versions.bun ? 'Bun' : process.versions.deno ? 'Deno' : undefined;

async function importProject(options: SourceProjectOptions): Promise<SourceProject> {
  if (!otherRuntime()) return (await import('./project.js')).Project.open(options);
  throw new ProjectError({
    code: 'unsupported-runtime',
    message: `Reading the sources needs Node, and this is ${otherRuntime()}.`,
    fix: 'Build a catalog on Node with "class2mcp build --out src/catalog.ts", and pass it as the "catalog" option.',
  });
}

/** A project that loads the compiler's client only when it is first asked something. */
export function openProject(options: SourceProjectOptions): SourceProject {
  let project: SourceProject | undefined;
  let loading: Promise<SourceProject> | undefined;
  const load = (): Promise<SourceProject> => (loading ??= importProject(options).then((opened) => (project = opened)));
  return {
    scan: async (paths) => (await load()).scan(paths),
    identify: async (classes) => (classes.length === 0 ? [] : (await load()).identify(classes)),
    importClass: async (declared) => (await load()).importClass(declared),
    importFile: async (file) => (otherRuntime() ? import(pathToFileURL(file).href) : (await load()).importFile(file)),
    runMain: async (file) => (await load()).runMain(file),
    strayMarks: () => project?.strayMarks() ?? [],
    // The arguments of these two come from the calls above, so the project is there.
    readSignatures: (methods) => project?.readSignatures(methods),
    importSpecifier: (declared, from) => project!.importSpecifier(declared, from),
    close: async () => (await loading?.catch(() => undefined))?.close(),
  };
}
