import { dirname, isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import { formatLocation, isProjectError, messageOf, type Problem, ProjectError } from '@class2mcp/core/internal';
import { isInstalled, packageNameOf } from '../project/packages.js';

type Place = NonNullable<Problem['location']>;

const FRAME = /^\s+at (?:async )?(?:.*? \()?(.+?):(\d+):(\d+)\)?$|^((?:file:|\/|[A-Z]:\\).+):(\d+)$/gm;
const HERE = dirname(fileURLToPath(import.meta.url));

const stackOf = (error: unknown): string => (error instanceof Error && error.stack) || '';

/** The innermost place in the user's own code. */
function placeOf(error: unknown): Place | undefined {
  // A misplaced decorator's stack is in its cause, and starts in the compiler's helpers, which no source line made.
  const stack = isProjectError(error) ? stackOf(error.cause).replace(/[^]*\b__(es)?Decorate\b.*/i, '') : stackOf(error);
  for (const match of stack.matchAll(FRAME)) {
    const path = (match[1] ?? match[4])!;
    const file = path.startsWith('file:') ? fileURLToPath(path) : path;
    if (
      !isAbsolute(file) ||
      isInstalled(file) ||
      file.startsWith(HERE) ||
      packageNameOf(file)?.startsWith('@class2mcp/')
    )
      continue;
    return { file, line: Number(match[2] ?? match[5]), column: match[3] === undefined ? undefined : Number(match[3]) };
  }
  return undefined;
}

function fixFor(error: unknown): string {
  const message = messageOf(error);
  if (String((error as { code?: unknown } | null)?.code).endsWith('MODULE_NOT_FOUND'))
    return 'Install the package, or correct the import.';
  if (/before initialization/.test(message))
    return 'Files that import each other may need a class before it is defined. Break the cycle, or import it with "import type".';
  if (/does not provide an export named/.test(message))
    return 'If that is a type, import it with "import type". If the package is CommonJS, use its default export.';
  return 'Mend it, or move the code that cannot run on import out of this file.';
}

/** Says where in the user's code an import failed, without a stack. */
export function explainImportError(error: unknown, file: string): ProjectError {
  const place = placeOf(error);
  if (isProjectError(error)) {
    // A misplaced decorator knows what is wrong, but not where.
    return new ProjectError(
      error.problems.map((problem) => ({ ...problem, location: problem.location ?? place ?? { file } })),
    );
  }
  const name = error instanceof Error && error.name !== 'Error' ? `${error.name}: ` : '';
  const what = messageOf(error).replace(/\nRequire stack:\n- (.*)[^]*/, ' imported from $1');
  const message = `Importing ${formatLocation({ file })} failed: ${name}${what}`;
  return new ProjectError(
    { code: 'import-failed', location: place ?? { file }, message, fix: fixFor(error) },
    { cause: error },
  );
}
