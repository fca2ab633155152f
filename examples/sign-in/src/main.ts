import { createBridge } from '@class2mcp/bridge';
import { listenForCallback } from './callback.js';
import { memoryProvider } from './provider.js';

const url = process.argv[2] ?? 'http://127.0.0.1:3000/mcp';
const callback = await listenForCallback();

const bridge = await createBridge();
const { success, message } = await bridge.connect('nest', {
  url,
  authProvider: memoryProvider(callback.url),
  authorize: (page, { signal }) => callback.next(page, signal),
});

if (success) console.log((await bridge.execute({ serviceName: 'nest', toolName: 'users_me' })).text);
else console.error(message);
process.exitCode = success ? 0 : 1;
await bridge.close();
callback.close();
