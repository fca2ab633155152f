import { lineage } from './decorators/records.js';
import { ProjectError } from './errors/problem.js';
import type { Class } from './json.js';

/** How many arguments the constructor needs. A class that has none of its own has that of its base. */
export function arity(target: Class): number {
  for (const each of lineage(target)) {
    const source = Function.prototype.toString.call(each);
    // Such as EventEmitter, whose parameter is optional.
    if (each !== target && !source.startsWith('class')) return 0;
    if (each.length > 0) return each.length;
    if (/\bconstructor\s*\(/.test(source) && !source.includes('super(...arguments)')) return 0;
  }
  return 0;
}

/** A class cannot be made. `mend` is the first way out, to which this adds the two that always work. */
export function cannotConstruct(message: string, mend: string, code = 'cannot-construct'): ProjectError {
  return new ProjectError({
    code,
    message,
    fix: `${mend}, pass an instance in "services", or give the "resolve" option.`,
  });
}
