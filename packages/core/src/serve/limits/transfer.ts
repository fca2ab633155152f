// The deadline of a body that is still being sent, and of an answer that is still being read.
import type { Hold } from './hold.js';
import type { ResolvedLimits } from './limits.js';

/** A transfer must move this much, or end, in each period. A byte now and then does not keep it alive. */
const MIN_BYTES = 16 * 1024;
const [MIN_PERIOD_MS, MAX_PERIOD_MS] = [2000, 30_000];

export interface Transfer {
  moved(bytes: number): void;
  stop(): void;
}

/** `cutOff` is called once if the transfer stalls, or if the budget drops it to make room. */
export function watchTransfer(
  { timeoutMs }: ResolvedLimits,
  hold: Hold | undefined,
  cutOff: (why: 'stalled' | 'dropped') => void,
): Transfer {
  let moved = 0;
  let isStopped = false;
  const stop = (): void => {
    isStopped = true;
    clearTimeout(timer);
    hold?.forbidDrop();
  };
  const ending = (why: 'stalled' | 'dropped') => (): void => {
    stop();
    cutOff(why);
  };
  const onDrop = ending('dropped');
  const timer = setTimeout(ending('stalled'), Math.min(Math.max(timeoutMs, MIN_PERIOD_MS), MAX_PERIOD_MS)).unref();
  hold?.allowDrop('transfer', onDrop);
  return {
    moved(bytes) {
      if (isStopped || (moved += bytes) < MIN_BYTES) return;
      moved = 0;
      timer.refresh();
      hold?.allowDrop('transfer', onDrop);
    },
    stop,
  };
}
