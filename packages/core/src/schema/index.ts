// What the bridge and `check` use of this folder.
export type { Issue } from './issues.js';
export { parseLosslessly } from './json-text.js';
export { followReference, fragmentKeys, pointerKeys, valueAt } from './pointer.js';
export { toPortable } from './portable.js';
export { repairerOf } from './repairer.js';
export { forEachSubschema, isSubschema, mapSubschemas, type Subschema, SUBSCHEMA_KEYWORDS } from './subschemas.js';
