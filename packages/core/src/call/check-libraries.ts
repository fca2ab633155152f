import type { Direction } from '../api/dto-library.js';
import type { Problem } from '../api/errors/problem.js';
import type { OpenCatalog } from '../catalog/catalog.js';
import { DTO_LIBRARIES } from '../catalog/dto-libraries.js';
import type { Shape } from '../catalog/shape.js';
import { reachable } from '../schema/type-graph.js';
import { inputShapes, isDirect } from './arguments/entry-shapes.js';

const oneCopy = (name: string): string =>
  `Install one copy of ${name}, as a dependency of this project ("npm ls ${name}" shows the copies). For a bundle, run "class2mcp build" and start from its catalog.`;

/** The classes whose decorators a call would silently skip, because their library's registry cannot be read. */
export function unreadableRegistries(catalog: OpenCatalog): Problem[] {
  const { entries, types, classes } = catalog.data;
  const direct = entries.filter(isDirect);
  if (direct.length === 0) return [];
  const hasClasses = types.some((type) => type.kind === 'object' && type.class !== undefined);
  const classesIn = (roots: Shape[]): number[] =>
    [...reachable(hasClasses ? roots : [], types)].flatMap((id) =>
      types[id]!.kind === 'object' ? (types[id]!.class ?? []) : [],
    );
  const used: Record<Direction, number[]> = {
    input: classesIn(direct.flatMap(inputShapes)),
    output: classesIn(direct.flatMap((entry) => ('result' in entry ? [entry.result] : []))),
  };

  return DTO_LIBRARIES.flatMap((library): Problem[] => {
    const [name, hooks] = [library.id, library.open(catalog.libraries)];
    const code = 'unreadable-registry';
    // Any instance in a result may have a property that must not be sent, whatever the types say.
    if (hooks?.fault && library.directions.includes('output')) {
      const message = `This version of ${name} cannot be read: ${hooks.fault}. Its decorators would not apply.`;
      return [{ code, message, fix: `Upgrade @class2mcp/core, or go back to an earlier ${name}.` }];
    }
    const isSkipped = (index: number): boolean => {
      const isKnown = hooks?.knows(catalog.classes[index]!);
      return isKnown ? Boolean(hooks!.fault) : Boolean(classes[index]!.uses?.some((each) => each === name));
    };
    const why = hooks?.fault ? ` (${hooks.fault})` : '';
    return [...new Set(library.directions.flatMap((direction) => used[direction]))].filter(isSkipped).map((index) => ({
      code,
      message: `It has decorators of ${name}, but that library's registry cannot be read${why}, so they would not apply.`,
      fix: oneCopy(name),
      subject: classes[index]!.name,
      location: catalog.locations?.classes[index],
    }));
  });
}
