import type { McpAppOptions } from '../api/options/options.js';
import type { Location, Problem } from '../api/errors/problem.js';
import type { Chains } from './plugins/chain.js';
import type { SourceProject } from './source.js';
import type { Filters } from './select/filters.js';

/** A method that is no tool. */
export interface Skipped {
  /** `Class.method`. */
  method: string;
  location?: Location;
  reason: string;
}

/** What the steps of describing one project share. */
export interface DescribeState {
  /** The folder of the config file, or else the working directory. */
  root: string;
  /** With absolute paths in `scan`. */
  options: McpAppOptions;
  chains: Chains;
  filters: Filters;
  /** None without a source reader. */
  source?: SourceProject;
  /** Reads routes' return types too, which only a lint has use for. */
  routeResults?: boolean;
  /** These stop the start, once all have been found. */
  problems: Problem[];
  warnings: Problem[];
  skipped: Skipped[];
}
