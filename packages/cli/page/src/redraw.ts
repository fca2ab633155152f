// The page's state is plain objects. Whatever changes one calls `redraw`, and Preact brings the document in line.

let draw = (): void => {};

export function drawWith(drawing: () => void): void {
  draw = drawing;
}

/** The document is up to date when this returns, so the caller can move the focus. */
export function redraw(): void {
  draw();
}
