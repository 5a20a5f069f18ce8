// Chooses the sense of an ambiguous word by the tags of its neighbours. The patterns are those of `Question.find`.
import { Question, type Token } from '../../memory/query/question.ts';
import type { Vocabulary } from '../../memory/query/vocabulary.ts';

const POINT = '(has_place|object|position|start|origin)';
const ROUTE = `(from ${POINT} to ${POINT} | to ${POINT} from ${POINT} | between ${POINT} and ${POINT})`;

/** The tags that replace a matching token's own. */
const SENSES: Record<string, string> = {
  // "Try" as a verb, or as one try at something, is no episode.
  '(?<= ~me|~to|~not|~type|~action|~object) attempt (?! number) | attempt (?= (~at|~to|~in)? (~type|~object|~action))':
    'attempt',
  // "Which way is my score heading?"
  'direction (?= _* (score|ticks|hurt) (?<! type)) (?! _* (type|object))': 'trend',
  // The length of a route is a distance, unless it is the time that something takes.
  [`count? length (present|of|it|order|move|how)* (?= ${ROUTE})`]: 'distance',
};

/** In these contexts a word adds no constraint to those of the other words. */
const REDUNDANT = [
  '(if|because|scenario_noun) (?<! type|object|scenario)',
  // "Counting only my wins", "from X alone".
  '(?<! ~yes_no _*) ((?<= ~count) only | only (?= ~count? (~episode|~win|~lose)) | (?<= ~from (~type|~object) | ~episode ~number) only $)',
  // "The five resources" restates how many there are.
  '(?<! ~first|~last|~most|~least|~best|~worst) definite (?= ~category | ~win | ~lose)',
  '(?<= ~should _*) (future|waste)',
  // "The different resources".
  '(?<= ~collect|~craft|~of) different (?= ~category|~type)',
  // "Which X did I try that never worked?", "What should I try?"
  '(?<= ~which ~type _{0,2}) attempt (?= ~not (~action|~work)) | (?<= ~should ~me) attempt (?! ~episode)',
].join('|');

export function resolveSenses(tokens: readonly Token[], vocabulary: Vocabulary): void {
  const forEachMatch = (pattern: string, update: (token: Token) => void) => {
    const question = new Question(tokens, vocabulary, 0);
    for (let match; (match = question.take(pattern));) match.forEach(update);
  };
  for (const [pattern, tags] of Object.entries(SENSES))
    forEachMatch(pattern, (token) => (token.tags = new Set(tags.split('+'))));
  forEachMatch(REDUNDANT, (token) => (token.isOptional = true));
}
