import { expect } from 'chai';
import { ERAS } from '../support/clients.js';
import { until } from '../support/lifetime.js';
import { buildBank } from './support/bank.js';
import { callTool, post } from './support/wire.js';

// In a process of its own, because an OpenTelemetry SDK registers itself for everything in it.
const MAIN = `
import { createMcpApp } from '@class2mcp/core';
import { metrics, trace } from '@opentelemetry/api';
import { MeterProvider, PeriodicExportingMetricReader } from '@opentelemetry/sdk-metrics';
import { NodeTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-node';
import catalog from './dist/catalog.js';

const printing = (print) => ({ export: (batch, done) => (print(batch), done({ code: 0 })), forceFlush() {}, shutdown() {} });
const spans = printing((batch) => {
  for (const span of batch) {
    const { name, kind, attributes, status, events, parentSpanContext } = span;
    const { traceId, spanId } = span.spanContext();
    console.error('SPAN', JSON.stringify({ name, kind, attributes, status, events, traceId, spanId, parent: parentSpanContext?.spanId }));
  }
});
const exporter = printing(({ scopeMetrics }) => console.error('METRICS', JSON.stringify(scopeMetrics.flatMap((scope) => scope.metrics))));
new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(spans)] }).register();
metrics.setGlobalMeterProvider(new MeterProvider({ readers: [new PeriodicExportingMetricReader({ exporter, exportIntervalMillis: 300 })] }));

const query = (call, next) => trace.getTracer('bank').startActiveSpan('query', (span) => next().finally(() => span.end()));
const app = await createMcpApp({ catalog, middleware: [query] });
if (process.argv[2]) await app.serveStdio();
else console.error((await app.listen({ port: 0 })).url);`;

const SERVER_KIND = 1;
const ERROR_STATUS = 2;
const CALLER_SPAN = 'b7ad6b7169203331';

const printed = (stderr, label) =>
  [...stderr.matchAll(new RegExp(`^${label} (.+)\n`, 'gm'))].map(([, json]) => JSON.parse(json));

describe('with an OpenTelemetry SDK', () => {
  let bank, server;
  let traces = 0;

  /** Runs `send` with a new `traceparent`, and gives the spans of that trace. */
  async function spansOf(send, stderr = () => server.stderr) {
    const traceId = String(++traces).padStart(32, 'a');
    await send(`00-${traceId}-${CALLER_SPAN}-01`);
    const ofTrace = () => printed(stderr(), 'SPAN').filter((span) => span.traceId === traceId);
    const request = await until(() => ofTrace().find(({ kind }) => kind === SERVER_KIND), stderr, 20_000);
    return { request, others: ofTrace().filter(({ spanId }) => spanId !== request.spanId) };
  }
  const calling = (name, args, era) => (traceparent) =>
    callTool(server.url, name, args, { era, round: { _meta: { traceparent } } });

  before(async () => {
    bank = await buildBank({ 'main.js': MAIN });
    server = await bank.listen('main.js');
  });

  for (const era of ERAS) {
    it(`a call is one span in the caller's trace, and the parent of the application's own, in ${era}`, async () => {
      const { request, others } = await spansOf(calling('bank_slow', { ms: 50 }, era));
      expect(request).to.include({ name: 'tools/call bank_slow', parent: CALLER_SPAN });
      expect(request.attributes).to.include({
        'mcp.method.name': 'tools/call',
        'gen_ai.operation.name': 'execute_tool',
        'gen_ai.tool.name': 'bank_slow',
        'jsonrpc.request.id': '1',
        'network.transport': 'tcp',
      });
      expect(others.map(({ name, parent }) => [name, parent])).to.deep.equal([['query', request.spanId]]);
    });

    it(`a trace in the HTTP headers is continued too, by a list as well, in ${era}`, async () => {
      const { request } = await spansOf((traceparent) =>
        post(server.url, 'tools/list', {}, { era, headers: { traceparent } }),
      );
      expect(request).to.include({ name: 'tools/list', parent: CALLER_SPAN });
    });
  }

  it('a trace is continued over stdio', async () => {
    const { client, stderr } = await bank.stdio(['main.js', 'stdio']);
    const send = (traceparent) =>
      client.callTool({ name: 'bank_take', arguments: { value: 1 }, _meta: { traceparent } });
    expect((await spansOf(send, stderr)).request).to.include({ name: 'tools/call bank_take', parent: CALLER_SPAN });
  });

  it('a failed call is an error that holds no argument', async () => {
    for (const name of ['bank_decline', 'bank_crash']) {
      const { request } = await spansOf(calling(name, { pin: 'PIN-1234' }));
      expect([request.status.code, request.attributes['error.type']]).to.deep.equal([ERROR_STATUS, 'tool_error']);
    }
    expect(server.stderr).not.to.include('PIN-1234');
  });

  it('durations are in seconds, by tool, and a made-up name starts no series', async () => {
    await callTool(server.url, 'made_up');
    await callTool(server.url, 'bank_hang');
    const toolOf = ({ attributes }) => attributes['gen_ai.tool.name'];
    const { descriptor, dataPoints } = await until(
      () =>
        printed(server.stderr, 'METRICS')
          .at(-1)
          ?.find((metric) => metric.dataPoints.map(toolOf).includes('bank_hang')),
      'the duration',
    );
    expect(descriptor).to.include({ name: 'mcp.server.operation.duration', unit: 's' });
    const hang = dataPoints.find((point) => toolOf(point) === 'bank_hang');
    expect([hang.value.count, hang.attributes['error.type']]).to.deep.equal([1, 'tool_error']);
    expect(hang.value.sum).to.be.within(0.09, 60);
    expect(dataPoints.map(toolOf)).not.to.include('made_up');
  });
});
