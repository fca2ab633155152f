// What the bridge and `check` use of this folder.
export { formatIssues, type Issue, MAX_ISSUES } from './issues.js';
export { replaceRounded } from './json-text.js';
export { markLostDigits } from './lost-digits.js';
export { CHECK_LIMIT_MS, isOutOfTime, mayBacktrack, OutOfTime, withinTimeLimit } from './pattern-time.js';
export { followReference, fragmentKeys, pointerKeys, valueAt } from './pointer.js';
export { toPortable } from './portable.js';
export { repairerOf } from './repairer.js';
export { forEachSubschema, isSubschema, mapSubschemas, type Subschema, SUBSCHEMA_KEYWORDS } from './subschemas.js';
