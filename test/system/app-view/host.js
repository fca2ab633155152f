// The part of a host that runs in the browser. `callTool` reaches the test's MCP client.
import { AppBridge, getToolUiResourceUri, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge';

globalThis.viewUriOf = getToolUiResourceUri;

globalThis.show = async (html, args, result) => {
  const frame = document.body.appendChild(document.createElement('iframe'));
  frame.sandbox = 'allow-scripts';
  const bridge = new AppBridge(null, { name: 'host', version: '1.0.0' }, { serverTools: {} });
  bridge.oncalltool = (params) => globalThis.callTool(params);
  const initialized = new Promise((resolve) => bridge.addEventListener('initialized', resolve));
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
  await initialized;
  await bridge.sendToolInput({ arguments: args });
  await bridge.sendToolResult(result);
};
