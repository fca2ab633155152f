import type { Lifecycle } from '../config/lifecycle.js';
import type { ServiceConnectionState } from '../models/types.js';

export interface LifeState {
  status: ServiceConnectionState;
  consecutiveFailures: number;
  consecutiveSuccesses: number;
  reconnectAttempts: number;
}

export type LifeEvent =
  | 'connected'
  | 'attempt-failed'
  | 'heartbeat-passed'
  | 'heartbeat-failed'
  /** The connection closed or was refused, or the session was lost. */
  | 'lost'
  | 'disconnect'
  | 'closed';

export const NEWBORN: LifeState = {
  status: 'initializing',
  consecutiveFailures: 0,
  consecutiveSuccesses: 0,
  reconnectAttempts: 0,
};

export const isUp = (status: ServiceConnectionState): boolean => status === 'healthy' || status === 'warning';

/** The whole life cycle. An event that cannot happen in a state returns the same object. */
export function transition(
  life: LifeState,
  event: LifeEvent,
  rules: Pick<Lifecycle, 'failureThreshold' | 'maxReconnects'>,
): LifeState {
  const { status } = life;
  const passed = { ...life, consecutiveFailures: 0, consecutiveSuccesses: life.consecutiveSuccesses + 1 };
  const failed = { ...life, consecutiveFailures: life.consecutiveFailures + 1, consecutiveSuccesses: 0 };

  if (status === 'disconnected') return life;
  if (status === 'disconnecting') return event === 'closed' ? { ...life, status: 'disconnected' } : life;
  if (event === 'disconnect') return { ...life, status: 'disconnecting' };

  if (isUp(status)) {
    // Only a heartbeat clears the attempts: a server that crashes soon after each start must still back off.
    if (event === 'heartbeat-passed') return { ...passed, status: 'healthy', reconnectAttempts: 0 };
    if (event === 'lost') return { ...failed, status: 'reconnecting' };
    if (event !== 'heartbeat-failed') return life;
    const givesUp = status === 'warning' && failed.consecutiveFailures >= rules.failureThreshold;
    return { ...failed, status: givesUp ? 'reconnecting' : 'warning' };
  }

  const reconnectAttempts = life.reconnectAttempts + (status === 'initializing' ? 0 : 1);
  if (event === 'connected') return { ...passed, status: 'healthy', reconnectAttempts };
  if (event !== 'attempt-failed') return life;
  const givesUp = status !== 'initializing' && reconnectAttempts >= rules.maxReconnects;
  return { ...failed, status: givesUp ? 'unreachable' : 'reconnecting', reconnectAttempts };
}

/** `chance` is from 0 to 1. It takes up to a quarter off, so that servers which fell together do not return together. */
export function backoff(
  attempts: number,
  { backoffMs, maxBackoffMs }: Pick<Lifecycle, 'backoffMs' | 'maxBackoffMs'>,
  chance: number,
): number {
  return Math.min(backoffMs * 2 ** Math.min(attempts, 31), maxBackoffMs) * (1 - chance / 4);
}
