import { McpResource } from '@class2mcp/core';
import { PNG } from './media.js';

export class Resources {
  /** Some text. */
  @McpResource({ uri: 'test://static-text', mimeType: 'text/plain' })
  text(): string {
    return 'This is the content of the static text resource.';
  }

  /** An image. */
  @McpResource({ uri: 'test://static-binary', mimeType: 'image/png' })
  image(): Buffer {
    return PNG;
  }

  /** The record with an id. */
  @McpResource({ uri: 'test://template/{id}/data' })
  record(id: string): { id: string; templateTest: boolean; data: string } {
    return { id, templateTest: true, data: `Data for ID: ${id}` };
  }

  /** Something to subscribe to. */
  @McpResource({ uri: 'test://watched-resource' })
  watched(): string {
    return 'Nothing has changed.';
  }
}
