import 'reflect-metadata';
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Payload } from '@nestjs/microservices';
import { McpController, McpStrategy, StreamableHttpTransport, Tool } from '@rekog/mcp-nest';
import { fromProject, port } from './setting.js';

// The decorators are applied as compiled TypeScript applies them.
class OrderController {}
for (const { name, description, input, output, run } of await fromProject('peers/index.js')) {
  const { prototype } = OrderController;
  prototype[name] = (args) => run(args);
  Payload()(prototype, name, 0);
  const decorate = Tool({ name, description, parameters: input, outputSchema: output });
  decorate(prototype, name, Object.getOwnPropertyDescriptor(prototype, name));
}
McpController()(OrderController);

class AppModule {}
Module({ controllers: [OrderController] })(AppModule);

const transports = [new StreamableHttpTransport()];
const strategy = new McpStrategy({ name: 'orders', version: '1.0.0', transports, logging: false });
const app = await NestFactory.create(AppModule, { logger: false });
strategy.setHttpAdapter(app.getHttpAdapter());
app.connectMicroservice({ strategy });
await app.startAllMicroservices();
await app.listen(port, '127.0.0.1');
