import type { RequestId } from '@modelcontextprotocol/server';

/** The only revision of the protocol that has batches. */
export const BATCH_VERSION = '2025-03-26';

/** Gathers the responses to the requests of a batch, which go back together as one array. */
export interface Batches {
  open(ids: RequestId[]): void;
  /** Takes a response as JSON, or nothing for a request that was cancelled. False if the id is in no batch. */
  settle(id: RequestId, json?: string): boolean;
}

export function createBatches(write: (json: string) => void): Batches {
  const batches: { unsettled: RequestId[]; responses: string[] }[] = [];
  return {
    open(ids) {
      if (ids.length > 0) batches.push({ unsettled: ids, responses: [] });
    },
    settle(id, json) {
      const batch = batches.find(({ unsettled }) => unsettled.includes(id));
      if (!batch) return false;
      batch.unsettled.splice(batch.unsettled.indexOf(id), 1);
      if (json !== undefined) batch.responses.push(json);
      if (batch.unsettled.length > 0) return true;
      batches.splice(batches.indexOf(batch), 1);
      if (batch.responses.length > 0) write(`[${batch.responses.join(',')}]`);
      return true;
    },
  };
}
