// Scripts that put no spaces between words, and Korean, whose particles join the word before them.
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const RUNS = new RegExp(
  String.raw`((?:(?=[\p{L}\p{M}])[${UNSPACED}])+)|\p{N}+|(?:(?![${UNSPACED}])[\p{L}\p{M}])+`,
  'gu',
);
const CAMEL_JOINTS = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
// Accents and vowel points, which people leave out. The marks of Indic scripts are letters of the word, and stay.
const OPTIONAL_MARKS = /(?<=[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Arabic}\p{sc=Hebrew}])\p{M}+/gu;
const IDEOGRAPH = /\p{sc=Han}/u;

/** Makes the regular forms of an English word one term: `ships`, `shipped` and `shipping` are `ship`. */
function stem(word: string): string {
  return word
    .replace(/(?<=[a-z]{2})ie[sd]$/, 'y')
    .replace(/(?<=[a-z][a-rtv-z])s$/, '')
    .replace(/(?<=^[a-z]*[aeiouy][a-z]*[a-df-z])(?:ed|ing)$/, '')
    .replace(/(?<=[a-z]{3})e$/, '')
    .replace(/(?<=[a-z]{2}([b-df-hj-np-tv-z]))\1$/, '');
}

function fold(word: string): string {
  return stem(word.toLowerCase().normalize('NFD').replaceAll(OPTIONAL_MARKS, '').normalize('NFC'));
}

/** Pairs of neighbours find a word wherever it starts, with no dictionary. An ideograph has a meaning alone too. */
function pairs(run: string): string[] {
  const characters = Array.from(run);
  const alone = characters.length === 1 ? characters : characters.filter((character) => IDEOGRAPH.test(character));
  return [...alone, ...characters.slice(1).map((character, index) => characters[index] + character)];
}

/** The terms that a text is indexed or searched by. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const [run, unspaced] of text.normalize('NFKC').matchAll(RUNS)) {
    if (unspaced) {
      for (const pair of pairs(unspaced)) words.push(pair);
      continue;
    }
    const parts = run.slice(0, 64).split(CAMEL_JOINTS);
    // `GitHub` is typed as one word as often as two.
    if (parts.length > 1) parts.push(parts.join(''));
    words.push(...parts.map(fold));
  }
  return words;
}
