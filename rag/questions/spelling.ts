const MIN_LENGTH = 3;
/** From this length, a word is seldom one letter away from another word. */
const SAFE_LENGTH = 6;
const MAX_LENGTH = 30;
const ABBREVIATIONS = new Map(
  Object.entries({
    r: 'are',
    wat: 'what',
    wut: 'what',
    wen: 'when',
    wer: 'where',
    whr: 'where',
    wher: 'where',
    tiks: 'ticks',
    tix: 'ticks',
    wich: 'which',
    meny: 'many',
    n: 'and',
    b4: 'before',
  }),
);

export interface Correction {
  word: string;
  /** False if the misspelling may as well be another word, as "boat" is beside "boot". */
  isCertain: boolean;
}

/** Whether `typed` is `word` with two letters swapped, or with one doubled or not doubled. That seldom makes another word. */
export function isKeyboardSlip(typed: string, word: string): boolean {
  const normalize = (text: string) => [...new Set(text)].sort().join('');
  return Math.abs(typed.length - word.length) <= 1 && normalize(typed) === normalize(word);
}

/** The first of the closest `candidates`, within one edit or, for a long word, two. */
export function correctSpelling(word: string, candidates: Iterable<string>): Correction | undefined {
  if (ABBREVIATIONS.has(word)) return { word: ABBREVIATIONS.get(word)!, isCertain: true };
  if (word.length < 2 || word.length > MAX_LENGTH || /\d/.test(word)) return undefined;
  let best: { word: string; cost: number } | undefined;
  for (const candidate of candidates) {
    if (candidate[0] !== word[0] || candidate.length < MIN_LENGTH) continue;
    const cost = getEditCost(word, candidate, word.length > SAFE_LENGTH + 1 ? 2 : 1);
    if (cost < (best?.cost ?? Infinity)) best = { word: candidate, cost };
  }
  return best && { word: best.word, isCertain: best.cost < 3 };
}

/** 1 for a swap or an omitted or doubled letter. An edit that often makes another word costs 3, or 1.4 in a long word. */
function getEditCost(
  typed: string,
  word: string,
  maxEdits: number,
  isLong = word.length >= SAFE_LENGTH,
): number {
  if (typed === word) return 0;
  if (maxEdits === 0 || Math.abs(typed.length - word.length) > maxEdits) return Infinity;
  let index = 0;
  while (typed[index] === word[index]) index++;
  const getRestCost = (typedSkip: number, wordSkip: number) =>
    getEditCost(typed.slice(index + typedSkip), word.slice(index + wordSkip), maxEdits - 1, isLong);
  const otherCost = isLong ? 1.4 : 3;
  const isVowelChange = word.length > 4 && /^[aeiou]{2}$/.test(`${typed[index]}${word[index]}`);
  const isSwap = typed[index] === word[index + 1] && typed[index + 1] === word[index];
  return Math.min(
    (typed.length > 4 ||
    !/[aeiou]/.test(typed) ||
    /[aeiouh]/.test(word[index] ?? '') ||
    word[index] === word[index - 1]
      ? 1
      : otherCost) + getRestCost(0, 1),
    (typed[index] === typed[index - 1] ? 1 : otherCost) + getRestCost(1, 0),
    isSwap ? 1 + getRestCost(2, 2) : Infinity,
    (isVowelChange || word.length > SAFE_LENGTH + 1 ? 1.4 : 3) + getRestCost(1, 1),
  );
}
