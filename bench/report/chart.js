import { OURS } from '../driver/targets.js';
import { duration } from './figures.js';

const [WIDTH, MARGIN, LABELS, LONGEST_BAR, LINE] = [760, 16, 170, 490, 20];

const STYLE = `<style>
  text { font: 13px system-ui, sans-serif; fill: #1f2328 }
  .title, text.ours { font-weight: 600 }
  rect { fill: #9aa4af }
  rect.ours { fill: #0969da }
  rect.paper { fill: #fff }
</style>`;

/** A group of bars for each row with CPU times. Each group has a linear scale of its own, from zero. */
export function chart(measured) {
  const marks = [];
  let y = MARGIN + LINE / 2;
  const title = (text) => marks.push(`<text class="title" x="${MARGIN}" y="${y}">${text}</text>`);
  title('Server CPU time for one operation. Shorter is better; each group has its own scale.');
  for (const { row, figures } of measured.filter(({ figures }) => figures[OURS].cpu)) {
    y += LINE * 1.6;
    title(row.title.replaceAll('`', ''));
    const bars = Object.entries(figures).toSorted(([, a], [, b]) => a.cpu - b.cpu);
    for (const [label, { cpu }] of bars) {
      y += LINE;
      const width = Math.max(1, Math.round((LONGEST_BAR * cpu) / bars.at(-1)[1].cpu));
      const kind = label === OURS ? ' class="ours"' : '';
      marks.push(
        `<text${kind} x="${LABELS - 8}" y="${y}" text-anchor="end">${label}</text>`,
        `<rect${kind} x="${LABELS}" y="${y - 12}" width="${width}" height="14"/>`,
        `<text${kind} x="${LABELS + width + 6}" y="${y}">${duration(cpu)}</text>`,
      );
    }
  }
  const size = `width="${WIDTH}" height="${y + MARGIN}"`;
  const open = `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${WIDTH} ${y + MARGIN}">`;
  return [open, STYLE, `<rect class="paper" ${size}/>`, ...marks, '</svg>', ''].join('\n');
}
