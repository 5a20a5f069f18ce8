import { stemmer } from 'stemmer';

const WORD = /[\p{L}\p{N}\p{M}]+|\p{Extended_Pictographic}/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const PARTICLE = /^\p{sc=Hiragana}{1,3}$/u;
let segmenter: Intl.Segmenter | undefined;

/** Lower-case words. "North-east" is one word, and neither "north" nor "east". */
export function splitWords(text: string): string[] {
  const plain = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\b(north|south)[- ]?(east|west)(ern)?\b/g, '$1$2')
    .replace(/\b(north|south|east|west)(ern|wards?)\b/g, '$1')
    .replace(/n['’]t\b/g, 'nt')
    .replace(/['’](s|ve|m|d|ll|re)\b/g, '');
  const words = plain.match(WORD) ?? [];
  return UNSPACED.test(plain) ? words.flatMap(segment) : words;
}

function segment(run: string): string[] {
  segmenter ??= new Intl.Segmenter('ja', { granularity: 'word' });
  const words = Array.from(segmenter.segment(run), (part) => part.segment);
  return words.filter((word) => words.length === 1 || !PARTICLE.test(word));
}

export const stemWord: (word: string) => string = stemmer;

export function extractTerms(text: string): string[] {
  return splitWords(text).map((word) => stemWord(word));
}

/** Equal for names that differ only in case, punctuation or word endings. */
export function getTermKey(name: string): string {
  return extractTerms(name).join(' ');
}

export function hasSameTerms(a: string, b: string): boolean {
  return getTermKey(a) === getTermKey(b);
}
