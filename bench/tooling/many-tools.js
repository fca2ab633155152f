export const VERBS = ['list', 'read', 'create', 'update', 'archive', 'export', 'count', 'merge', 'approve', 'restore'];
const AREAS =
  'sales billing support stock payroll legal fleet retail travel hiring tax audit media energy clinic school hotel farm port museum bank press mine studio charity';
const THINGS =
  'order invoice ticket contract customer supplier parcel refund budget report shift licence claim quote asset booking survey payment account schedule';

export const SUBJECTS = AREAS.split(' ').flatMap((area) => THINGS.split(' ').map((thing) => [area, thing]));

const capital = (word) => word[0].toUpperCase() + word.slice(1);

/** The files of a project with ten tools for each subject, so that most words are shared by hundreds of tools. */
export function manyTools(count) {
  const files = SUBJECTS.slice(0, count / VERBS.length).map(([area, thing]) => {
    const methods = VERBS.map(
      (verb) => `  /**
   * Use this to ${verb} a ${thing} of the ${area} team.
   * @param id The number of the ${thing}.
   */
  @McpTool() ${verb}(id: string, limit = 20): { id: string; limit: number } { return { id, limit }; }`,
    );
    const source = `import { McpTool } from '@class2mcp/core';\nexport class ${capital(area)}${capital(thing)} {\n${methods.join('\n')}\n}\n`;
    return [`src/${area}-${thing}.ts`, source];
  });
  return Object.fromEntries(files);
}
