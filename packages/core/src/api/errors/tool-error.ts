const BRAND = Symbol.for('class2mcp.ToolError');

/**
 * An error whose message the model may read. Any other error is masked.
 *
 * @example
 * throw new ToolError(`No order ${id}. Find its id with order_list.`);
 */
export class ToolError extends Error {
  override name = 'ToolError';

  static {
    Object.defineProperty(this.prototype, BRAND, { value: true });
  }
}

/** By brand, since a project may hold two copies of this package. */
export function isToolError(error: unknown): error is ToolError {
  return typeof error === 'object' && error !== null && BRAND in error;
}
