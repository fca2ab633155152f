import type { Problem } from '@class2mcp/core/internal';

/** The child answers the page's routes only for requests that carry its key here, which the parent alone knows. */
export const KEY_HEADER = 'x-class2mcp-dev-key';

export interface LoadOrder {
  paths: string[];
  config?: string;
}

export type ToChild = { type: 'load'; order: LoadOrder; key: string } | { type: 'announce' } | { type: 'retire' };

export type FromChild =
  | { type: 'ready'; port: number; pagePort: number; summary: string }
  | { type: 'failed'; problems: Problem[] }
  /** Files, folders and globs that the project was made from, wherever they are. */
  | { type: 'uses'; files: string[] };
