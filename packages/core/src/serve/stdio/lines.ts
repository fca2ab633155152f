const NEWLINE = 0x0a;
const HEAD_BYTES = 256;

export interface LineHandlers {
  onLine(this: void, line: string): void;
  /** Gets the start and the end of a line that was past the limit. The rest was never held. */
  onOverflow(this: void, head: string, tail: string): void;
}

export interface LineReader {
  push(this: void, chunk: Buffer): void;
  /** Takes what is left as a last line. */
  end(this: void): void;
}

/** Splits bytes into lines, in time that is linear in their number, and in memory that `maxBytes` bounds. */
export function createLineReader(maxBytes: number, { onLine, onOverflow }: LineHandlers): LineReader {
  let parts: Buffer[] = [];
  let size = 0;
  let head: string | undefined;

  const add = (part: Buffer): void => {
    parts.push(part);
    size += part.length;
    if (size <= maxBytes) return;
    const held = Buffer.concat(parts);
    head ??= held.toString('utf8', 0, HEAD_BYTES);
    parts = [Buffer.from(held.subarray(-HEAD_BYTES))];
  };
  const end = (): void => {
    const [text, overflowed] = [(parts.length === 1 ? parts[0]! : Buffer.concat(parts)).toString(), head];
    [parts, size, head] = [[], 0, undefined];
    if (overflowed === undefined) onLine(text);
    else onOverflow(overflowed, text);
  };
  const push = (chunk: Buffer): void => {
    let start = 0;
    for (let stop = chunk.indexOf(NEWLINE); stop !== -1; stop = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, stop));
      start = stop + 1;
      end();
    }
    if (start < chunk.length) add(chunk.subarray(start));
  };
  return { push, end };
}
