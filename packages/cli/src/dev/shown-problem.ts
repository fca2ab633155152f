import { formatLocation, type Problem, readTextFile } from '@class2mcp/core/internal';
import type { ShownProblem } from '../../page/src/model.js';

const AROUND = 2;
const MAX_WIDTH = 200;

export function shownProblem({ code, location, subject, message, fix }: Problem): ShownProblem {
  return { code, place: location && formatLocation(location), subject, message, fix };
}

/** The source lines around a problem, with its own marked. */
export function excerptOf({ location }: Problem): string | undefined {
  if (!location?.line) return undefined;
  const { file, line } = location;
  try {
    const first = Math.max(1, line - AROUND);
    const lines = readTextFile(file).split(/\r\n?|\n/);
    const numbered = (text: string, at: number): string =>
      `${at === line ? '>' : ' '} ${String(at).padStart(String(line + AROUND).length)} │ ${text.slice(0, MAX_WIDTH)}`;
    return lines
      .slice(first - 1, line + AROUND)
      .map((text, index) => numbered(text, first + index))
      .join('\n');
  } catch {
    return undefined;
  }
}
