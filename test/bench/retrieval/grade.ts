// Grades an answer against a list of checks. The first check is the answer itself; the rest may be anywhere.
const POSITION = /\(\s*(?:x=)?(-?[\d.]+),\s*(?:y=-?[\d.]+,\s*)?(?:z=)?(-?[\d.]+)\s*\)/g;
const EPISODE_LIST = /\bepisodes? (\d+(?:(?:, \d+)* and \d+\b(?![.\d]* (?!in |than |are |were )[a-z]))?)/gi;
const POSITION_TOLERANCE = 2;

const listPositions = (text) => [...text.matchAll(POSITION)].map(([, x, z]) => [Number(x), Number(z)]);
const listNumbers = (text) =>
  (text.replace(POSITION, '').match(/(?<![\w.])-?\d+(\.\d+)?/g) ?? []).map(Number);

function findWords(text, words, offset = 0) {
  const pattern = new RegExp(`(?<![\\w-])${RegExp.escape(words)}(e?s|_\\d+)?(?![\\w-])`, 'gi');
  pattern.lastIndex = offset;
  return pattern.exec(text)?.index ?? -1;
}

/** With `isHeadline`, a position or a list of episodes must be the first of its sort in `text`. */
function passesCheck(check, text, isHeadline) {
  if (check.includes(' | ')) return check.split(' | ').some((part) => passesCheck(part, text, isHeadline));
  if (check.includes(' & ')) return check.split(' & ').every((part) => passesCheck(part, text, false));
  if (check.includes(' > ')) {
    let offset = 0;
    return check.split(' > ').every((words) => (offset = findWords(text, words, offset) + 1) > 0);
  }
  if (/^\(.*\)$/.test(check)) {
    const [[x, z]] = listPositions(check);
    const positions = listPositions(text).slice(0, isHeadline ? 1 : undefined);
    return positions.some((position) => Math.hypot(position[0] - x, position[1] - z) <= POSITION_TOLERANCE);
  }
  if (/^episodes? \d/i.test(check)) {
    const expected = listNumbers(check);
    const lists = [...text.matchAll(EPISODE_LIST)].map(([, list]) => listNumbers(list));
    const [first = []] = lists;
    if (!isHeadline) return expected.every((episode) => lists.flat().includes(episode));
    return first.length === expected.length && expected.every((episode) => first.includes(episode));
  }
  if (!/^-?\d+(\.\d+)?$/.test(check)) return findWords(text, check) >= 0;
  const tolerance =
    Math.max(0.5 * 10 ** -(check.split('.')[1]?.length ?? 0), check.includes('.') ? 0.15 : 0) + 1e-9;
  return listNumbers(text.replace(EPISODE_LIST, '')).some(
    (number) => Math.abs(Math.abs(number) - Math.abs(check)) <= tolerance,
  );
}

/** Splits off what precedes the answer proper: a disclaimer, corrections and the verdict. */
export function parseAnswer({ answer, match }) {
  const body = answer.replace(/^.*?Related: /s, '').replace(/^(I take ".*" to mean .*?\. )+/, '');
  const verdict = /^(Yes|No)\. /.exec(body)?.[1].toLowerCase();
  const text = verdict ? body.slice(verdict.length + 2) : body;
  return {
    verdict,
    text,
    leads: [text.split(/(?<=[^\d\s]\.|\d\.)\s+(?=\S)/)[0]],
    isDirect: match === 'direct',
  };
}

/** `expected` is null if memory has no answer. The headline may be in any of `leads`. */
export function gradeAnswer(expected, { verdict, text, leads, isDirect }) {
  if (expected === null) return isDirect ? 'confidently_wrong' : 'right';
  const isCorrect = expected.every((check, index) => {
    if (/^(yes|no)$/i.test(check)) return verdict === check.toLowerCase();
    const isHeadline = index === 0 && !check.includes(' > ');
    return isHeadline
      ? leads.some((lead) => passesCheck(check, lead, true))
      : passesCheck(check, text, false);
  });
  if (isDirect) return isCorrect ? 'right' : 'confidently_wrong';
  return isCorrect ? 'right_but_related' : 'not_answered';
}

export function countGrades(grades) {
  const counts = { right: 0, right_but_related: 0, not_answered: 0, confidently_wrong: 0 };
  for (const grade of grades) counts[grade]++;
  return counts;
}
