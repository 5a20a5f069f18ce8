// Questions that the game's own descriptions answer: a sentence of the goal, or an item's effect.
import { extractTerms } from '../../../common/words.ts';
import { loadHistory } from '../../../memory/history/store.ts';
import { hasTag, listNames, type QuestionKind, type Token } from '../../../memory/query/question.ts';
import type { RecipeRow } from '../../../memory/query/strategy-sources.ts';
import { citeGoal, joinSentences } from '../citations.ts';
import { NO_SUCH_EPISODE } from '../episode-selector.ts';
import { SEIZING_VERBS } from '../lexicon.ts';
import { tokenizePlainText } from '../tokenizer.ts';
import { citeRecipes, describeRecipe } from './recipes.ts';

const sentenceSegmenter = new Intl.Segmenter('en', { granularity: 'sentence' });
const seizingTerms = extractTerms(SEIZING_VERBS);

export const ruleKind: QuestionKind = {
  name: 'rules',
  plan(question) {
    if (question.isYesNo || question.has('past|episode|where|object')) return undefined;
    const isSeizing = (token: Token) =>
      extractTerms(listNames([token], 'event').join(' ')).some((term) => seizingTerms.includes(term));
    const verbs = question.has('how|count|need|distance|should') ? question.tokens.filter(isSeizing) : [];
    // "It is not captured. What do we need to do?" describes an attempt, and asks for the rule.
    if (verbs.length > 0 && question.has('(need|should) _{0,2} do compare? $'))
      question.takeAll('not|compare|same|number|in_cause');
    const asksTarget = question.has('score') && question.has('need|get to') && question.has('to win');
    if (verbs.length === 0 && !asksTarget) return undefined;
    question.use(...verbs);
    question.takeAll(`how|count|need|goal_word|${asksTarget ? 'score|win' : 'ticks|distance'}`);
    const terms = asksTarget ? ['win'] : seizingTerms;
    return {
      async run(context) {
        const facts = (await loadHistory(context.view)).findLatestFacts(context.scenario);
        if (!facts) return NO_SUCH_EPISODE;
        const { goal } = facts;
        const sentence = [...sentenceSegmenter.segment(goal)]
          .map(({ segment }) => segment.trim())
          .find((text) => extractTerms(text).some((term) => terms.includes(term)));
        return {
          text: `The goal says: ${sentence ?? goal}`,
          caveat: sentence ? undefined : 'The goal does not say.',
          evidence: [citeGoal(facts)],
        };
      },
    };
  },
};

/** "Which item lets me move faster?" A description must have each word, or one with the same sense. */
export const effectKind: QuestionKind = {
  name: 'effects',
  phrases: {
    reveal: 'reveal reveals detect detects uncover uncovers expose exposes',
    'it+category': 'tool gear equipment gadget',
  },
  plan(question) {
    // The kind of hidden hazard makes no difference to what shows it.
    if (question.has('hidden')) question.takeAll('is_hazard');
    if (question.has('type|object|past|episode|count|where')) return undefined;
    const asksRemedy = question.has('hidden') && question.has('(should|modal) me? craft');
    if (!asksRemedy && !question.has('(category (?<= it)|craft) _{0,3} (worth|reveal|get me|move ticks)'))
      return undefined;
    question.takeAll('worth|reveal|see|craft|it|place|use|timeout');
    if (question.has('hidden')) question.takeAll('hurt|avoid|move');
    const tokens = question.listIgnored().filter((token) => !hasTag(token, 'unknown'));
    if (tokens.length === 0) return undefined;
    question.use(...tokens);
    const { isYesNo } = question;
    return {
      async run(context) {
        const { rows } = await context.query<RecipeRow>({ from: 'recipes', count: Infinity });
        const matching = rows.filter(({ description = '' }) => {
          const tags = new Set(tokenizePlainText(description).flatMap((token) => [...token.tags]));
          return tokens.every((token) => !token.tags.isDisjointFrom(tags));
        });
        if (matching.length === 0)
          return { text: 'No recipe that I know describes such an effect.', evidence: [], isEmpty: true };
        return {
          text: joinSentences(
            ...matching.flatMap((it) => [`${it.item}: ${it.description}`, describeRecipe(it)]),
          ),
          verdict: isYesNo || undefined,
          evidence: await citeRecipes(context, matching),
        };
      },
    };
  },
};
