import { type Outcome, UsageError } from '../command.js';

export async function run(): Promise<Outcome> {
  throw new UsageError('This command is not available yet.');
}
