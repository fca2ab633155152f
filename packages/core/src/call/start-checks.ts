import { formatProblem, isProjectError, type Problem, ProjectError } from '../api/errors/problem.js';

/** Runs each check in turn, and gathers what they refuse. */
export async function problemsOf(checks: (() => Promise<unknown>)[]): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const check of checks) {
    await check().catch((error: unknown) => {
      if (!isProjectError(error)) throw error;
      problems.push(...error.problems);
    });
  }
  return problems;
}

/** Says each problem once: an application that cannot be made fails every check that needs it. */
export function refuse(problems: Problem[]): void {
  const distinct = new Map(problems.map((problem) => [formatProblem(problem), problem]));
  if (distinct.size > 0) throw new ProjectError([...distinct.values()]);
}
