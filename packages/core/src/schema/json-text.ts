/** As `limits.maxDepth` by default, which cannot see inside a string. */
export const MAX_TEXT_DEPTH = 64;

/** A decimal's sign, significant digits and exponent, so that `1.50` and `15e-1` compare equal. */
function canonical(decimal: string): string {
  const [, sign, whole, fraction = '', exponent = '0'] = /^(-?)(\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/i.exec(decimal)!;
  const digits = (whole! + fraction).replace(/^0+/, '');
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  return end === 0 ? '0' : `${sign}${digits.slice(0, end)}e${Number(exponent) - fraction.length + digits.length - end}`;
}

function survivesAsNumber(decimal: string): boolean {
  const number = Number(decimal);
  return Number.isFinite(number) && canonical(String(number)) === canonical(decimal);
}

/** Whether valid JSON text keeps every digit and key when parsed, and nests no deeper than `maxDepth`. */
function isLossless(text: string, maxDepth: number): boolean {
  const open: Set<string>[] = [];
  const token = /["[\]{}:]|-?\d[\d.eE+-]*/g;
  let lastString = '';
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [found] = match;
    if (found === '"') {
      let end = token.lastIndex;
      while (text[end] !== '"') end += text[end] === '\\' ? 2 : 1;
      lastString = text.slice(token.lastIndex, end);
      token.lastIndex = end + 1;
    } else if (found === ':') {
      const key = lastString.includes('\\') ? (JSON.parse(`"${lastString}"`) as string) : lastString;
      if (open.at(-1)!.has(key)) return false;
      open.at(-1)!.add(key);
    } else if (found === '[' || found === '{') {
      if (open.push(new Set()) > maxDepth) return false;
    } else if (found === ']' || found === '}') open.pop();
    else if (!survivesAsNumber(found)) return false;
  }
  return true;
}

/** The value that a string spells in JSON, or `undefined` if it spells none or parsing would lose something. */
export function parseLosslessly(text: string, maxDepth: number): unknown {
  if (!/^\s*(?:[[{\d-]|true|false|null)/.test(text)) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return isLossless(text, maxDepth) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** JSON text in which each whole number that parsing would round is replaced. The same text if there is none. */
export function replaceRounded(text: string, replace: (digits: string) => string): string {
  if (!/\d{16}/.test(text)) return text;
  let isInString = false;
  return text.replaceAll(/\\.|"|-?\d[\d.eE+-]*/g, (token) => {
    if (token === '"') isInString = !isInString;
    return !isInString && /^-?[1-9]\d{15,}$/.test(token) && !survivesAsNumber(token) ? replace(token) : token;
  });
}
