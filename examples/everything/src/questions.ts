import { type McpContext, McpTool } from '@class2mcp/core';
import { CHOICES, DEFAULTS, form } from './forms.js';

async function askName(context: McpContext, key?: string): Promise<string> {
  const { content } = await context.elicit('What is your name?', form({ name: 'string' }), { key });
  return String(content?.name ?? 'stranger');
}

async function askModel(context: McpContext, text: string, key?: string): Promise<string> {
  const { content } = await context.sample(
    { messages: [{ role: 'user', content: { type: 'text', text } }], maxTokens: 100 },
    { key },
  );
  return [content]
    .flat()
    .map((block) => (block.type === 'text' ? block.text : ''))
    .join('');
}

async function askRoots(context: McpContext): Promise<string> {
  const { roots } = await context.roots({ key: 'client_roots' });
  return roots.map((root) => root.uri).join(', ');
}

export class Questions {
  /**
   * Asks the person for a user name and an address.
   * @param message What to show them.
   */
  @McpTool({ name: 'test_elicitation' })
  async account(message: string, context: McpContext): Promise<string> {
    const answer = await context.elicit(message, form({ username: 'string', email: 'string' }));
    return `User response: ${JSON.stringify(answer)}`;
  }

  /** Shows a form with defaults. */
  @McpTool({ name: 'test_elicitation_sep1034_defaults' })
  async defaults(context: McpContext): Promise<string> {
    const { action, content } = await context.elicit('Check these details.', DEFAULTS);
    return `Elicitation completed: action=${action}, content=${JSON.stringify(content)}`;
  }

  /** Shows a form with every kind of choice. */
  @McpTool({ name: 'test_elicitation_sep1330_enums' })
  async choices(context: McpContext): Promise<string> {
    const { action, content } = await context.elicit('Choose.', CHOICES);
    return `Elicitation completed: action=${action}, content=${JSON.stringify(content)}`;
  }

  /**
   * Asks the client's model.
   * @param prompt What to ask it.
   */
  @McpTool({ name: 'test_sampling' })
  async sample(prompt: string, context: McpContext): Promise<string> {
    return `LLM response: ${await askModel(context, prompt)}`;
  }

  /** Greets the person by name. */
  @McpTool({ name: 'test_input_required_result_elicitation' })
  async greet(context: McpContext): Promise<string> {
    return `Hello, ${await askName(context, 'user_name')}!`;
  }

  /** Asks the client's model for a capital. */
  @McpTool({ name: 'test_input_required_result_sampling' })
  capital(context: McpContext): Promise<string> {
    return askModel(context, 'What is the capital of France?', 'capital_question');
  }

  /** Lists the client's roots. */
  @McpTool({ name: 'test_input_required_result_list_roots' })
  async roots(context: McpContext): Promise<string> {
    return `Roots: ${await askRoots(context)}`;
  }

  /** Asks for a yes. The server checks the state that comes back with it before this runs again. */
  @McpTool({ name: 'test_input_required_result_request_state' })
  async state(context: McpContext): Promise<string> {
    const { action } = await context.elicit('Please confirm', form({ ok: 'boolean' }), { key: 'confirm' });
    return `state-ok: ${action}`;
  }

  /** Asks three questions in one round. */
  @McpTool({ name: 'test_input_required_result_multiple_inputs' })
  async together(context: McpContext): Promise<string> {
    const [name, greeting, roots] = await Promise.all([
      askName(context, 'user_name'),
      askModel(context, 'Generate a greeting', 'greeting'),
      askRoots(context),
    ]);
    return `${greeting} ${name}, of ${roots}`;
  }

  /** Asks two questions, one after the other. */
  @McpTool({ name: 'test_input_required_result_multi_round' })
  async inTurn(context: McpContext): Promise<string> {
    const name = await askName(context, 'step1');
    const { content } = await context.elicit('What is your favorite color?', form({ color: 'string' }), {
      key: 'step2',
    });
    return `${name} likes ${String(content?.color)}`;
  }

  /** Runs only on a confirmation whose state is intact. */
  @McpTool({ name: 'test_input_required_result_tampered_state', confirm: 'Go ahead?' })
  confirmed(): string {
    return 'Confirmed.';
  }

  /** Needs sampling, and nothing else. */
  @McpTool({ name: 'test_input_required_result_capabilities' })
  joke(context: McpContext): Promise<string> {
    return askModel(context, 'Tell a joke.');
  }

  /** Needs sampling, so a client without it gets the protocol's error. */
  @McpTool({ name: 'test_missing_capability' })
  riddle(context: McpContext): Promise<string> {
    return askModel(context, 'Pose a riddle.');
  }

  /** Reports progress, and then asks. */
  @McpTool({ name: 'test_streaming_elicitation' })
  async reportThenAsk(context: McpContext): Promise<string> {
    await context.progress(1, 2);
    return `Hello, ${await askName(context)}!`;
  }
}
