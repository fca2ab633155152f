/**
 * Gives a function that resolves once the event loop has read every socket that is ready, for `size` requests at a time.
 * By then a short body has arrived whole.
 */
export function createTurns(size: number): () => Promise<void> {
  let turn: Promise<void>;
  let places = 0;
  return () => {
    if (places === 0) {
      places = size;
      turn = new Promise((resolve) =>
        setImmediate(() => {
          places = 0;
          resolve();
        }),
      );
    }
    places--;
    return turn;
  };
}
