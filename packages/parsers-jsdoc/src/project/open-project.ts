import type { SourceProject, SourceProjectOptions } from '@class2mcp/core/internal';

/** A project that loads the compiler's client only when it is first asked something. */
export function openProject(options: SourceProjectOptions): SourceProject {
  let project: SourceProject | undefined;
  let loading: Promise<SourceProject> | undefined;
  const load = (): Promise<SourceProject> =>
    (loading ??= import('./project.js').then(({ Project }) => (project = new Project(options))));
  return {
    scan: async (paths) => (await load()).scan(paths),
    identify: async (classes) => (classes.length === 0 ? [] : (await load()).identify(classes)),
    importClass: async (declared) => (await load()).importClass(declared),
    importFile: async (file) => (await load()).importFile(file),
    // The arguments of these two come from the calls above, so the project is there.
    readSignatures: (methods) => project?.readSignatures(methods),
    importSpecifier: (declared, from) => project!.importSpecifier(declared, from),
    close: async () => (await loading)?.close(),
  };
}
