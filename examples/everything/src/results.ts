import { McpArg, McpTool, ToolError } from '@class2mcp/core';
import type { ContentBlock } from '@modelcontextprotocol/server';
import { PNG, WAV } from './media.js';

export class Results {
  /** Returns text. */
  @McpTool({ name: 'test_simple_text' })
  text(): string {
    return 'This is a simple text response for testing.';
  }

  /** Returns an image. */
  @McpTool({ name: 'test_image_content', mimeType: 'image/png' })
  image(): Buffer {
    return PNG;
  }

  /** Returns a sound. */
  @McpTool({ name: 'test_audio_content', mimeType: 'audio/wav' })
  audio(): Buffer {
    return WAV;
  }

  /** Returns an embedded resource. */
  @McpTool({ name: 'test_embedded_resource' })
  resource(): ContentBlock {
    return {
      type: 'resource',
      resource: {
        uri: 'test://embedded-resource',
        mimeType: 'text/plain',
        text: 'This is an embedded resource content.',
      },
    };
  }

  /** Returns text, an image and a resource. */
  @McpTool({ name: 'test_multiple_content_types' })
  mixed(): ContentBlock[] {
    const text = JSON.stringify({ test: 'data', value: 123 });
    return [
      { type: 'text', text: 'Multiple content types test:' },
      { type: 'image', data: PNG.toString('base64'), mimeType: 'image/png' },
      { type: 'resource', resource: { uri: 'test://mixed-content-resource', mimeType: 'application/json', text } },
    ];
  }

  /** Always fails. */
  @McpTool({ name: 'test_error_handling' })
  fail(): void {
    throw new ToolError('This tool intentionally returns an error for testing');
  }

  /**
   * Returns its argument, which also travels in a header so that a proxy can route on it.
   * @param region Where to send the call.
   */
  @McpTool({ name: 'test_custom_headers' })
  route(@McpArg({ schema: { 'x-mcp-header': 'Region' } }) region: string): string {
    return `Routed to ${region}`;
  }
}
