/** The requests that follow one signal. It is the signal's only listener. */
class Followers extends Set<AbortController> {
  constructor(private readonly signal: AbortSignal) {
    super();
  }

  readonly #abort = (): void => this.forEach((controller) => controller.abort(this.signal.reason));

  join(): { signal: AbortSignal; leave: () => void } {
    const controller = new AbortController();
    if (this.add(controller).size === 1) this.signal.addEventListener('abort', this.#abort);
    const leave = (): void => {
      if (this.delete(controller) && this.size === 0) this.signal.removeEventListener('abort', this.#abort);
    };
    return { signal: controller.signal, leave };
  }
}

const followers = new WeakMap<AbortSignal, Followers>();
const bodies = new FinalizationRegistry<() => void>((leave) => leave());

/**
 * `fetch` with a signal of the request's own. The SDK gives all requests of a connection one signal, on which `fetch`
 * leaves a listener each until the garbage collector runs, so a busy connection floods stderr with warnings.
 */
export async function fetchApart(address: string | URL, init?: RequestInit): Promise<Response> {
  const shared = init?.signal;
  if (!shared || shared.aborted) return fetch(address, init);
  if (!followers.has(shared)) followers.set(shared, new Followers(shared));
  const { signal, leave } = followers.get(shared)!.join();
  try {
    const response = await fetch(address, { ...init, signal });
    bodies.register(response.body ?? response, leave);
    return response;
  } catch (error) {
    leave();
    throw error;
  }
}
