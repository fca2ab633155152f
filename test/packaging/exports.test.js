import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import ts from 'typescript';
import { projectAt, root } from '../support/project.js';

const PUBLIC = {
  '@class2mcp/core': `McpArg McpComplete McpContext McpIgnore McpPrompt McpResource McpTool Tool ToolError ToolParam
    ToolScan createMcpApp defineConfig defineParser defineRuntime`,
  '@class2mcp/core/testing': 'connect testFramework testParser',
  '@class2mcp/bridge': `createBridge createModel createToolModel getBridge toFunction ApiResponse ConfigResponse
    DataResponse ExecutionResponse HealthResponse ListResponse RegistrationResponse ServiceConnectionState ServiceInfo
    ServiceInfoResponse ServiceStateMetadata ServicesResponse ToolExecutionRequest ToolInfo ToolsResponse TransportType`,
  '@class2mcp/parsers-jsdoc': 'default',
  '@class2mcp/redis': 'redisStore redisTasks',
  '@class2mcp/login': 'login',
};

/** Names that are only types. */
const TYPES = {
  '@class2mcp/core': `Address Catalog Class ControllerInfo DecoratorUse Doc Host JsonSchema Location McpApp McpAppOptions
    McpArgOptions McpToolOptions MethodFacts MethodInfo Middleware ParameterFacts ParameterInfo Parser Route RouteInput
    Runtime Source StandardSchema`,
  '@class2mcp/bridge': 'Bridge BridgeOptions FunctionFormat Lifecycle Model ServerConfig',
  '@class2mcp/login': 'AppResponse LoginOptions',
};

function declaredBy(specifier) {
  const options = { module: ts.ModuleKind.NodeNext, noLib: true, types: [] };
  const asImport = [undefined, undefined, ts.ModuleKind.ESNext];
  const { resolvedModule } = ts.resolveModuleName(specifier, import.meta.filename, options, ts.sys, ...asImport);
  const file = resolvedModule.resolvedFileName;
  const program = ts.createProgram([file], options);
  const checker = program.getTypeChecker();
  return checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file))).map(({ name }) => name);
}

describe('the public surface', () => {
  for (const [specifier, names] of Object.entries(PUBLIC)) {
    it(`of ${specifier} is what was promised, and no more`, async () => {
      expect(Object.keys(await import(specifier))).to.have.members(names.split(/\s+/));
      expect(declaredBy(specifier)).to.have.members(`${names} ${TYPES[specifier] ?? ''}`.match(/\w+/g));
    });
  }

  it('has a config schema that is in step with the options', async () => {
    const checkout = projectAt(root);
    const published = readFileSync(join(root, 'packages/core/config.schema.json'), 'utf8');
    expect(JSON.parse(await checkout.succeed(checkout.node('scripts/config-schema.js')))).to.deep.equal(
      JSON.parse(published),
    );
  });

  it("has each package's outside dependencies at the root too, where a git install looks", () => {
    const read = (folder) => JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8')).dependencies ?? {};
    const own = Object.values(read('.')).filter((range) => range.startsWith('file:'));
    const wanted = own.flatMap((range) => Object.entries(read(range.slice('file:'.length))));
    expect(read('.')).to.include(Object.fromEntries(wanted.filter(([name]) => !name.startsWith('@class2mcp/'))));
  });
});
