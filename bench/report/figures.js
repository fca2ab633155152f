const rounded = (value) => Number(value.toPrecision(3)).toLocaleString('en');

export function duration(microseconds) {
  if (microseconds < 1000) return `${rounded(microseconds)} µs`;
  return microseconds < 1e6 ? `${rounded(microseconds / 1000)} ms` : `${rounded(microseconds / 1e6)} s`;
}

/** The cells for CPU time, elapsed time and memory. One that was not measured is empty. */
export const cells = ({ cpu, wall, memory }) => [
  cpu ? duration(cpu) : '',
  wall ? duration(wall) : '',
  memory ? `${Math.round(memory)} MB` : '',
];

export const isTimed = ({ cpu, wall }) => cpu !== undefined || wall !== undefined;

/** A row as the terminal shows it. */
export function rowText({ id, title, targets }, figures) {
  const measured = Object.entries(figures)
    .filter(([, each]) => isTimed(each))
    .map(([label, each]) => `  ${label.padEnd(24)}${cells(each).reduce((line, cell) => line + cell.padStart(10), '')}`);
  const verdicts = targets
    .map((target) => target(figures))
    .map(({ wanted, measured, met }) => `  ${met ? 'met   ' : 'MISSED'} ${wanted}: ${measured}`);
  return [`${id}: ${title.replaceAll('`', '')}`, ...measured, ...verdicts, ''].join('\n');
}
