function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/**
 * Samples each entrant in turn, round after round, each round starting one entrant later, so that a change in the
 * machine's speed falls on all alike. Resolves to the median of each figure, by the entrant's label.
 */
export async function interleave(entrants, rounds, sample) {
  const samples = entrants.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < entrants.length; turn++) {
      const place = (round + turn) % entrants.length;
      samples[place].push(await sample(entrants[place]));
    }
  }
  const medians = (taken) =>
    Object.keys(taken[0]).map((figure) => [figure, Number(median(taken.map((each) => each[figure])).toPrecision(4))]);
  return Object.fromEntries(entrants.map(({ label }, place) => [label, Object.fromEntries(medians(samples[place]))]));
}

export const megabytes = (bytes) => bytes / 1e6;
