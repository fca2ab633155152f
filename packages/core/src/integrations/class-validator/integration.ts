import type { Integration } from '../../api/internal-runtime.js';

export default { id: 'class-validator', modules: { validator: 'class-validator' } } satisfies Integration;
