import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const fromBench = (...parts) => join(ROOT, 'bench', ...parts);

export const CLI = join(ROOT, 'packages/cli/bin/class2mcp.js');
export const TSC = join(ROOT, 'node_modules/typescript/bin/tsc');
export const TSC_5_9 = fromBench('node_modules/typescript/bin/tsc');
