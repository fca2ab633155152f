import type { Integration } from '../../api/internal-runtime.js';

export default {
  id: 'class-transformer',
  modules: { transformer: 'class-transformer', transformerStorage: 'class-transformer/cjs/storage.js' },
} satisfies Integration;
