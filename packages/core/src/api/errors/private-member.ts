import { ProjectError } from './problem.js';

/**
 * Refuses a version of a library that lacks a private member which we read, since going on without it could run the
 * wrong method. `members` says, by name, whether each was found.
 */
export function requireMembers(library: string, members: Record<string, unknown>, wayOut: string): void {
  const missing = Object.keys(members).filter((name) => !members[name]);
  if (missing.length === 0) return;
  throw new ProjectError({
    code: 'unsupported-version',
    message: `This version of ${library} has no ${missing.join(' and no ')}, which class2mcp reads.`,
    fix: `Upgrade class2mcp, or go back to the version of ${library} that worked. ${wayOut}`.trim(),
  });
}
