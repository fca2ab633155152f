import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromBench, ROOT } from '../driver/paths.js';
import { OURS } from '../driver/targets.js';
import { chart } from './chart.js';
import { cells, isTimed } from './figures.js';

const PAGE = join(ROOT, 'docs/reference/performance.md');
const [BEGIN, END] = ['<!-- Written by npm run bench -- --write. -->', '<!-- End of the written part. -->'];

const table = (head, lines) =>
  [head, head.map(() => '---'), ...lines].map((line) => `| ${line.join(' | ')} |`).join('\n');

/** Only the first line of a group names it. */
const grouped = (heading, lines) =>
  lines.map((line, place) => [...heading.map((cell) => (place ? '' : cell)), ...line]);

function setting(measured) {
  const { dependencies } = JSON.parse(readFileSync(fromBench('package.json'), 'utf8'));
  const [sdk, nest, fastmcp] = ['@modelcontextprotocol/server', '@rekog/mcp-nest', 'fastmcp'].map(
    (name) => `\`${name}\` ${dependencies[name]}`,
  );
  const machines = [...new Set(measured.map(({ machine }) => machine))].join('; and on ');
  const loads = measured.map(({ load }) => load);
  return [
    `Measured on ${machines}, at a load average of ${Math.min(...loads)} to ${Math.max(...loads)}.`,
    `The peers are ${sdk} (the SDK), ${nest} and ${fastmcp}.`,
  ].join('\n');
}

function figureLines({ row, figures }) {
  const timed = Object.entries(figures).filter(([, each]) => isTimed(each));
  const lines = timed.map(([label, each]) => [label, ...cells(each)]);
  return grouped([`\`${row.id}\``, row.title], lines);
}

const installLines = (measured) =>
  measured
    .filter(({ row }) => row.id === 'install')
    .map(({ figures }) => figures[OURS])
    .map(({ disk, packages }) => `\`@class2mcp/core\` installs in ${disk} MB and ${packages} packages.`);

/** Replaces the table of docs/reference/performance.md, and its chart. */
export function writePage(measured) {
  const page = readFileSync(PAGE, 'utf8');
  const [begin, end] = [page.indexOf(BEGIN), page.indexOf(END)];
  if (begin === -1 || end < begin) throw new Error(`${PAGE} must hold the lines ${BEGIN} and ${END}`);
  const parts = [
    BEGIN,
    setting(measured),
    '![Bars of the CPU times in the table of figures](performance.svg)',
    table(['Row', 'Work', 'Contestant', 'CPU time', 'Elapsed', 'Memory'], measured.flatMap(figureLines)),
    ...installLines(measured),
    '',
  ];
  writeFileSync(PAGE, page.slice(0, begin) + parts.join('\n\n') + page.slice(end));
  writeFileSync(join(ROOT, 'docs/reference/performance.svg'), chart(measured));
}
