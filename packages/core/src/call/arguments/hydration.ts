import type { Class } from '../../api/json.js';
import { Memo } from '../../schema/checker.js';
import type { SchemaCheck } from '../../schema/json-schema.js';
import { PatternBudget } from '../../schema/patterns.js';
import { resolveLimits } from '../../serve/limits/limits.js';
import { InvalidArguments } from '../registry.js';

/** What any call may make without asking how large the heap is. */
const FREE_BYTES = 2 ** 20;

/** One call's instances, dates and sets may take half of what a server holds by default: an eighth of the heap. */
const mostBytes = (): number => resolveLimits().maxHeldBytes / 2;

/** A property whose keywords have waited for its transform. They hold if either value passes them. */
export interface Deferred {
  name: string;
  keywords: SchemaCheck;
  given: unknown;
  filled: unknown;
}

/** The state of one call's hydration. */
export class Hydration extends Memo {
  deferred: Map<object, Deferred[]> | undefined;
  /** For each instance, the JSON of the properties whose rules are about that, and not about what was made of it. */
  texts: Map<object, Record<string, unknown>> | undefined;
  /** What the schema of each class that stands for one has made of each value. */
  parsed: Map<Class, Map<unknown, unknown>> | undefined;
  readonly patterns = new PatternBudget();
  #spent = 0;
  #most = FREE_BYTES;

  /** Counts memory that is about to be taken. Three characters of JSON can stand for an instance of any size. */
  spend(bytes: number): void {
    if ((this.#spent += bytes) <= this.#most) return;
    this.#most = mostBytes();
    if (this.#spent <= this.#most) return;
    throw new InvalidArguments(
      'Invalid arguments: they hold more objects than this server has room for. Send fewer in one call.',
    );
  }
}
