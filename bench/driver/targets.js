// A target takes a row's figures, by label, and gives `{ wanted, measured, met }`.

const times = (ratio) => `${ratio.toFixed(ratio < 2 ? 2 : 1)}×`;

export const OURS = 'class2mcp';

/** Against the best of `peers`. */
export const timesLess =
  (least, peers, figure = 'cpu') =>
  (figures) => {
    const ratio = Math.min(...peers.map((peer) => figures[peer][figure])) / figures[OURS][figure];
    const names = peers.join(' or ');
    const wanted = least === 1 ? `no more than ${names}` : `${least}× less than ${names}`;
    return { wanted, measured: ratio < 1 ? `${times(1 / ratio)} more` : `${times(ratio)} less`, met: ratio >= least };
  };

export const atMostTimes =
  (most, other, figure = 'cpu') =>
  (figures) => {
    const ratio = figures[OURS][figure] / figures[other][figure];
    const wanted = `${figure === 'memory' ? 'memory ' : ''}at most ${most}× that of ${other}`;
    return { wanted, measured: times(ratio), met: ratio <= most };
  };

export const atMost = (most, figure, unit) => (figures) => {
  const value = figures[OURS][figure];
  return { wanted: `at most ${most} ${unit}`, measured: `${value} ${unit}`, met: value <= most };
};

export const shareUnder = (percent, part) => (figures) => {
  const share = (100 * figures[part].wall) / figures[OURS].wall;
  return { wanted: `under ${percent}% of \`list\``, measured: `${share.toFixed(1)}%`, met: share < percent };
};
