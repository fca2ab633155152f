// Prints the microseconds that a new process takes to look for plugins in the working directory's dependencies. The
// difference between two runs of `list` would be lost in their noise.
import { resolve } from 'node:path';
import { readManifest } from '../../packages/core/dist/describe/config/manifest.js';
import { discoverPlugins } from '../../packages/core/dist/describe/plugins/discovery.js';

const manifest = readManifest(resolve('package.json'));
const started = performance.now();
discoverPlugins(manifest);
console.log((performance.now() - started) * 1000);
