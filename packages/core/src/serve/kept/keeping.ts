import type { CallContext } from '../../api/context.js';
import type { ToolOperation } from '../../call/registry.js';
import type { AppOptions } from '../contract.js';
import type { Policy } from '../dispatch/call.js';
import type { Budget } from '../limits/budget.js';

/** What parts and tasks need of the application. */
export interface Keeping {
  options: AppOptions;
  policy: Policy;
  budget: Budget;
  /** Resolves once the registry's tools can be called. */
  ready(this: void): Promise<void>;
  /** The tool of that name, if this caller may still use it. */
  allowedTool(this: void, name: string, context: CallContext): Promise<ToolOperation | undefined>;
}
