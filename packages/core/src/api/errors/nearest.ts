import { distance } from 'fastest-levenshtein';

/** `Did you mean "x"? ` for the known word that is nearest to a wrong one, or nothing if none is near. */
export function didYouMean(wrong: string, known: Iterable<string>): string {
  const typed = wrong.slice(0, 200).toLowerCase();
  const scored = [...known].map((word) => {
    const lower = word.toLowerCase();
    const shares = typed.length > 2 && (lower.includes(typed) || typed.includes(lower));
    return { word, score: Math.min(distance(typed, lower), shares ? 2 : Infinity) };
  });
  const [best] = scored.toSorted((a, b) => a.score - b.score);
  return best && best.score <= Math.max(2, typed.length / 3) ? `Did you mean "${best.word}"? ` : '';
}
