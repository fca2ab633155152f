import { Draft } from './draft.js';
import { headersForCall } from './headers.js';
import { childOf, textOf } from './json.js';
import type { PageMessage, PageRequest } from './model.js';
import { redraw } from './redraw.js';
import { send } from './requests.js';
import { server } from './server.js';

export interface Question {
  key: string;
  method: string;
  params?: Record<string, unknown>;
  draft: Draft;
  answer(this: void, response: unknown): void;
}

type Request = Omit<PageRequest, 'headers'>;

const POLL_MS = 400;

/** One call, from its request through its questions and its task to its outcome. */
export class Run {
  state: 'running' | 'asking' | 'cancelled' | 'ended' = 'running';
  notices: string[] = [];
  progress: { value: number; max: number } | undefined;
  task: { id: string; status: string } | undefined;
  question: Question | undefined;
  response: PageMessage | undefined;
  /** Without the time that a person took to answer. */
  ms = 0;
  showsRaw = false;
  #headers: PageRequest['headers'] = [];
  readonly #version = server.status?.serving;
  readonly #stop = new AbortController();

  /** `onNews` is called when there is something to look at: a question, or the outcome. */
  constructor(private readonly onNews: (run: Run) => void) {}

  /** The text of a failure. None for a call that succeeded, or has not ended. */
  get failure(): string | undefined {
    const { result, error } = this.response ?? {};
    if (!result?.isError) return error?.message;
    return [result.content]
      .flat()
      .map((block) => textOf(childOf(block, 'text')))
      .join('\n');
  }

  /** The id for `get_result`, if the result has another part. */
  get nextId(): unknown {
    return ['_meta', 'class2mcp/next', 'id'].reduce(childOf, this.response?.result);
  }

  async start(request: Request): Promise<void> {
    let started = performance.now();
    const ask = async (questions: unknown): Promise<Record<string, unknown>> => {
      this.ms += performance.now() - started;
      const answers = await this.#ask(questions);
      started = performance.now();
      return answers;
    };
    this.#headers = await headersForCall();
    let response = await this.#send(request);
    while (response.result?.resultType === 'input_required') {
      const { inputRequests, requestState } = response.result;
      const params = { ...request.params, inputResponses: await ask(inputRequests), requestState };
      response = await this.#send({ ...request, params });
    }
    if (response.result?.resultType === 'task') response = await this.#follow(textOf(response.result.taskId), ask);
    if (this.state === 'cancelled') return;
    this.ms += performance.now() - started;
    this.response = this.#inPlainWords(response);
    this.state = 'ended';
    this.onNews(this);
  }

  cancel(): void {
    if (this.state === 'ended' || this.state === 'cancelled') return;
    this.#stop.abort();
    if (this.task) void send({ method: 'tasks/cancel', params: { taskId: this.task.id }, headers: this.#headers });
    this.state = 'cancelled';
    this.question = undefined;
    redraw();
  }

  #send(request: Request): Promise<PageMessage> {
    return send({ ...request, headers: this.#headers }, this.#stop.signal, ({ method, params = {} }) => {
      if (typeof params.total === 'number') this.progress = { value: Number(params.progress), max: params.total };
      const isLog = method === 'notifications/message';
      const text = isLog ? `${textOf(params.level)}: ${textOf(params.data)}` : textOf(params.message);
      if (text) this.notices.push(text);
      redraw();
    });
  }

  async #ask(questions: unknown): Promise<Record<string, unknown>> {
    const answers: Record<string, unknown> = {};
    for (const [key, asked] of Object.entries((questions ?? {}) as Record<string, Question>)) {
      answers[key] = await new Promise((answer) => {
        this.question = { key, method: asked.method, params: asked.params, draft: new Draft(), answer };
        this.state = 'asking';
        this.onNews(this);
      });
      this.question = undefined;
      this.state = 'running';
      redraw();
    }
    return answers;
  }

  async #follow(taskId: string, ask: (questions: unknown) => Promise<unknown>): Promise<PageMessage> {
    for (this.task = { id: taskId, status: '' }; ;) {
      const { result: task, error } = await this.#send({ method: 'tasks/get', params: { taskId } });
      if (!task) return { error };
      if (task.status === 'cancelled') return { error: { message: 'The task was cancelled.' } };
      if (task.result || task.error) return { result: task.result, error: task.error } as PageMessage;
      this.task.status = textOf(task.statusMessage);
      redraw();
      if (task.inputRequests) {
        const params = { taskId, inputResponses: await ask(task.inputRequests) };
        const update = await this.#send({ method: 'tasks/update', params });
        if (update.error) return update;
      } else await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }

  /** What the protocol says of a question or a task that was lost means nothing to a person. */
  #inPlainWords(response: PageMessage): PageMessage {
    const { error } = response;
    const isReloaded = this.#version !== server.status?.serving;
    const say = (message: string): PageMessage => ({ error: { ...error, message: `${message} Call it again.` } });
    if (error?.data?.reason === 'invalid_request_state') {
      const why = isReloaded ? 'The project was reloaded while the question was open' : 'The question has expired';
      return say(`${why}, so your answer was not used.`);
    }
    return error && this.task && isReloaded ? say('The project was reloaded, and the task was lost.') : response;
  }
}
