import type { DtoLibrary } from '../../api/dto-library.js';
import { exported } from '../../api/internal-runtime.js';
import { createChecks } from './checks.js';
import { registryOf } from './registry.js';

const classValidator: DtoLibrary = {
  id: 'class-validator',
  modules: { validator: 'class-validator' },
  directions: ['input'],
  open({ validator }) {
    const registry = registryOf(validator);
    if (!registry) return undefined;
    // A bundle hides the library, but its classes are in the registry that all copies share.
    const canRun = validator && exported(validator, 'validate');
    return {
      knows: (type) => registry.rulesOf(type).length > 0,
      fault: registry.fault ?? (canRun ? undefined : 'no copy of it was found'),
      checksOf(type) {
        const rules = registry.rulesOf(type);
        return canRun && rules.length > 0 ? createChecks(validator, registry, type, rules) : undefined;
      },
    };
  },
};

export default classValidator;
