import type { McpAppOptions } from '../config/options.js';
import type { Location, Problem } from '../errors/problem.js';
import type { Chains } from '../parsers/chain.js';
import type { SourceProject } from '../parsers/source.js';
import type { Filters } from './filters.js';

/** A method that is no tool. */
export interface Skipped {
  /** `Class.method`. */
  method: string;
  location?: Location;
  reason: string;
}

/** What the steps of describing one project share. */
export interface Work {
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
