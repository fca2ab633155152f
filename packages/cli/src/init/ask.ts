import { createInterface } from 'node:readline/promises';
import { stderrStyle } from '../terminal.js';

const INTERRUPTED = 130;

/** An empty answer means `suggested`. `faultOf` says what is wrong with an answer, and the question is then repeated. */
export type Ask = (
  question: string,
  suggested: string,
  faultOf: (answer: string) => string | undefined,
) => Promise<string>;

const askOnTerminal: Ask = async (question, suggested, faultOf) => {
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C or Ctrl-D. Nothing has been written yet.
  const cancel = (): never => process.exit(INTERRUPTED);
  lines.once('close', cancel);
  try {
    for (;;) {
      const answer = (await lines.question(`${question} ${stderrStyle.dim(`(${suggested})`)} `)).trim() || suggested;
      const fault = faultOf(answer);
      if (!fault) return answer;
      console.error(stderrStyle.yellow(fault));
    }
  } finally {
    lines.off('close', cancel).close();
  }
};

/** With `--yes`, or with no terminal to ask on, each answer is the suggested one. */
export function createAsk(yes: boolean | undefined): Ask {
  return !yes && process.stdin.isTTY && process.stderr.isTTY ? askOnTerminal : async (_, suggested) => suggested;
}
