import { lineage } from '../api/decorators/records.js';
import type { Problem } from '../api/errors/problem.js';
import type { OpenCatalog } from '../catalog/catalog.js';
import type { Shape } from '../catalog/shape.js';
import { reachable } from '../schema/type-graph.js';
import { inputShapes, rulesIn, validatorOf, type ValidatorStorage } from '../integrations/class-validator/rules.js';
import { storageOf } from './class-facts.js';
import { isKnownToTransformer } from '../integrations/class-transformer/rules.js';

/** The classes whose decorators a call would silently skip, because their library's registry cannot be read. */
export function unreadableRegistries(catalog: OpenCatalog): Problem[] {
  const { entries, types, classes } = catalog.data;
  if (!types.some((type) => type.kind === 'object' && type.class !== undefined)) return [];
  const classesIn = (roots: Shape[]): Set<number> =>
    new Set(
      [...reachable(roots, types)].flatMap((id) => (types[id]!.kind === 'object' ? (types[id]!.class ?? []) : [])),
    );
  const taken = classesIn(entries.flatMap(inputShapes));
  const sent = classesIn(
    entries.flatMap((entry) => ('result' in entry && !('route' in entry && entry.route) ? [entry.result] : [])),
  );
  const [validator, transformer] = [validatorOf(catalog), storageOf(catalog)];
  const shared = (globalThis as { classValidatorMetadataStorage?: ValidatorStorage }).classValidatorMetadataStorage;

  const problems: Problem[] = [];
  const report = (index: number, library: string): void =>
    void problems.push({
      code: 'unreadable-registry',
      message: `It has decorators of ${library}, but that library's registry cannot be read, so they would not apply.`,
      fix: `Install one copy of ${library}, as a dependency of this project ("npm ls ${library}" shows the copies). For a bundle, run "class2mcp build" and start from its catalog.`,
      subject: classes[index]!.name,
      location: catalog.locations?.classes[index],
    });
  for (const index of new Set([...taken, ...sent])) {
    const [target, uses = []] = [catalog.classes[index]!, classes[index]!.uses];
    if (taken.has(index)) {
      const hasRules = uses.includes('class-validator') || (!validator && shared && rulesIn(shared, target).length > 0);
      if (hasRules && !(validator && rulesIn(validator.storage, target).length > 0)) report(index, 'class-validator');
    }
    const isKnown = (): boolean => transformer !== undefined && isKnownToTransformer(transformer, lineage(target));
    if (uses.includes('class-transformer') && !isKnown()) report(index, 'class-transformer');
  }
  return problems;
}
