import { McpComplete, type McpContext, McpPrompt } from '@class2mcp/core';
import type { PromptMessage } from '@modelcontextprotocol/server';
import { form } from './forms.js';
import { PNG } from './media.js';

export class Prompts {
  /** One message. */
  @McpPrompt({ name: 'test_simple_prompt' })
  simple(): string {
    return 'This is a simple prompt for testing.';
  }

  /**
   * Quotes its arguments.
   * @param arg1 First test argument
   * @param arg2 Second test argument
   */
  @McpPrompt({ name: 'test_prompt_with_arguments' })
  quote(arg1: string, arg2: string): string {
    return `Prompt with arguments: arg1='${arg1}', arg2='${arg2}'`;
  }

  @McpComplete({ prompt: 'test_prompt_with_arguments', argument: 'arg1' })
  words(typed: string): string[] {
    return ['paris', 'park', 'party', 'test'].filter((word) => word.startsWith(typed));
  }

  /**
   * Embeds a resource.
   * @param resourceUri The resource to embed.
   */
  @McpPrompt({ name: 'test_prompt_with_embedded_resource' })
  embed(resourceUri: string): PromptMessage[] {
    const resource = { uri: resourceUri, mimeType: 'text/plain', text: 'Embedded resource content for testing.' };
    return [
      { role: 'user', content: { type: 'resource', resource } },
      { role: 'user', content: { type: 'text', text: 'Please process the embedded resource above.' } },
    ];
  }

  /** Shows an image. */
  @McpPrompt({ name: 'test_prompt_with_image' })
  image(): PromptMessage[] {
    return [
      { role: 'user', content: { type: 'image', data: PNG.toString('base64'), mimeType: 'image/png' } },
      { role: 'user', content: { type: 'text', text: 'Please analyze the image above.' } },
    ];
  }

  /** Asks the person what it should be about. */
  @McpPrompt({ name: 'test_input_required_result_prompt' })
  async ask(context: McpContext): Promise<string> {
    const question = 'What context should the prompt use?';
    const { content } = await context.elicit(question, form({ context: 'string' }), { key: 'user_context' });
    return `Answer in this context: ${String(content?.context ?? 'none')}`;
  }
}
