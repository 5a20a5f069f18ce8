import { loadHistory } from '../../memory/history/store.ts';
import {
  hasTag,
  listNames,
  Question,
  type Plan,
  type QuestionKind,
  type Token,
} from '../../memory/query/question.ts';
import { loadVocabulary, type Vocabulary } from '../../memory/query/vocabulary.ts';
import type { MemoryView } from '../../memory/store/projection.ts';
import type { QuestionFilter } from '../search/scope.ts';
import {
  asksCause,
  checkPremises,
  dropEffect,
  listPremises,
  listReductions,
  splitBackground,
} from './background.ts';
import { adviceKind, goalKind } from './kinds/advice.ts';
import { episodeKind } from './kinds/episodes.ts';
import { eventKind } from './kinds/events.ts';
import { factKind } from './kinds/facts.ts';
import { momentKind } from './kinds/moments.ts';
import { noteKind } from './kinds/notes.ts';
import { objectKind } from './kinds/objects.ts';
import { nextStepKind, orderKind } from './kinds/order.ts';
import { overviewKind } from './kinds/overview.ts';
import { placeKind } from './kinds/places.ts';
import { recipeKind } from './kinds/recipes.ts';
import { effectKind, ruleKind } from './kinds/rules.ts';
import { getLexicon, Tokenizer, type TokenizedText } from './tokenizer.ts';

/** How a question was understood. */
export interface Reading extends TokenizedText {
  text: string;
  /** One for each part of the question; none if no kind fits. */
  plans: Plan[];
  /** The words whose constraints the plans do not honour. */
  ignored: string[];
  /** The scenario that the question names. */
  scenario?: string;
}

/** A tie goes to the earlier kind, and a projection's own kinds come before these. */
const BUILT_IN_KINDS = [
  noteKind,
  factKind,
  effectKind,
  ruleKind,
  nextStepKind,
  objectKind,
  adviceKind,
  recipeKind,
  placeKind,
  eventKind,
  momentKind,
  orderKind,
  episodeKind,
  goalKind,
  overviewKind,
];
/** A longer text is no single question, and is left to passage search. */
const MAX_TOKENS = 40;
const MAX_TEXT_LENGTH = 400;
const tokenizers = new WeakMap<Vocabulary, Tokenizer>();

export function isComplete({ plans, ignored }: Reading): boolean {
  return plans.length > 0 && ignored.length === 0;
}

export class QuestionParser {
  readonly #tokenizer: Tokenizer;

  private constructor(
    readonly kinds: readonly QuestionKind[],
    readonly vocabulary: Vocabulary,
    private readonly latestEpisode: number,
  ) {
    const lexicon = () => getLexicon(kinds.flatMap(({ phrases }) => (phrases ? [phrases] : [])));
    this.#tokenizer = tokenizers.getOrInsertComputed(vocabulary, () => new Tokenizer(lexicon(), vocabulary));
  }

  static async open(view: MemoryView, { map, outcome }: QuestionFilter): Promise<QuestionParser> {
    const added = view.projections.flatMap(({ questionKinds }) => questionKinds ?? []);
    const history = await loadHistory(view);
    const latestEpisode = history.size > 0 ? history.getEpisodeNumber(history.size - 1) : 0;
    const parser = new QuestionParser(
      [...added, ...BUILT_IN_KINDS],
      await loadVocabulary(view, map),
      latestEpisode,
    );
    // Only episodes and their events have an outcome to filter by.
    return outcome ? new QuestionParser([eventKind, episodeKind], parser.vocabulary, latestEpisode) : parser;
  }

  read(text: string, synonyms?: ReadonlyMap<string, string>): Reading {
    const tokenized = this.#tokenizer.tokenize(text.length > MAX_TEXT_LENGTH ? '' : text, synonyms);
    const { tokens } = tokenized;
    if (tokens.length > MAX_TOKENS) return { ...tokenized, text, plans: [], ignored: [] };
    const whole = this.#readTokens(text, tokenized);
    if (tokens.length === 0 || (isComplete(whole) && !asksCause(tokens))) return whole;

    const { asked, statements } = splitBackground(text);
    const tokenize = (clause: string) => this.#tokenizer.tokenize(clause, synonyms, text).tokens;
    const [own, stated] = [statements.length > 0 ? tokenize(asked) : tokens, statements.map(tokenize)];
    const reduced = (isComplete(whole) ? [] : listReductions(own, stated.flat()))
      .values()
      .map((reduction) => this.#readTokens(text, { ...tokenized, tokens: reduction }))
      .find(isComplete);
    const reading = reduced ?? whole;
    if (!asksCause(own)) return reading;
    const premises = listPremises([own, ...stated]).flatMap((premise) => {
      const chosen = this.#choosePlan(premise, [eventKind, episodeKind]);
      return chosen?.ignored.length === 0 ? chosen.plan : [];
    });
    return { ...reading, plans: reading.plans.map((plan) => checkPremises(plan, premises)) };
  }

  #readTokens(text: string, tokenized: TokenizedText): Reading {
    const { tokens, guesses } = tokenized;
    const named = tokens.find((token, index) => isScenarioName(token, tokens[index - 1], tokens[index + 1]));
    const rest = tokens.filter((token) => token !== named && !(named && hasTag(token, 'scenario_noun')));
    const parts = splitParts(rest).map((part) => this.#choosePlan(part));
    const isSplit = parts.length > 1 && parts.every((part) => part?.ignored.length === 0);
    const chosen = isSplit ? parts : [this.#choosePlan(rest)];
    const ignored = chosen.flatMap((part) => part?.ignored ?? rest.filter(({ isOptional }) => !isOptional));
    return {
      ...tokenized,
      text,
      plans: chosen.flatMap((part) => part?.plan ?? []),
      ignored: [...ignored.map((token) => token.text), ...guesses],
      scenario: named && listNames([named], 'scenario')[0],
    };
  }

  #choosePlan(tokens: readonly Token[], kinds = this.kinds): { plan: Plan; ignored: Token[] } | undefined {
    const isMostlyUnknown = 2 * tokens.filter((token) => hasTag(token, 'unknown')).length >= tokens.length;
    let best: { plan: Plan; ignored: Token[] } | undefined;
    for (const kind of kinds) {
      const question = new Question(tokens, this.vocabulary, this.latestEpisode);
      const plan = kind.plan(question);
      if (!plan) continue;
      const ignored = dropEffect(tokens, question.listIgnored());
      if (!best || ignored.length < best.ignored.length || (kind === overviewKind && isMostlyUnknown))
        best = { plan, ignored };
      if (ignored.length === 0) break;
    }
    return best;
  }
}

/** A scenario may be called after an ordinary word, which is then its name only after "in" or before "episodes". */
function isScenarioName(token: Token, previous: Token | undefined, next: Token | undefined): boolean {
  if (!hasTag(token, 'scenario')) return false;
  const hasOtherSense = [...token.tags].some((tag) => !/^(scenario|word|goal_word|in_.*)$/.test(tag));
  if (!hasOtherSense) return true;
  return (
    !hasTag(token, 'type') &&
    (hasTag(next, 'episode|scenario_noun|score') ||
      (token.text.endsWith('ing') && hasTag(previous, 'in|at|for') && !hasTag(next, 'type')))
  );
}

/** "Where is X and what is it for?" has two parts, and the second takes its name from the first. */
function splitParts(tokens: readonly Token[]): Token[][] {
  const index = tokens.findIndex(
    (token, at) =>
      at > 1 &&
      hasTag(token, 'and') &&
      !hasTag(tokens[at + 1], 'type|object') &&
      [1, 2].some((offset) =>
        hasTag(tokens[at + offset], offset === 1 ? 'which|where|when|why|how|count|distance|aux' : 'which'),
      ),
  );
  // In "I am at X and where is Y?", the first part asks nothing.
  if (
    index < 0 ||
    !tokens
      .slice(0, index)
      .some((token) => hasTag(token, 'which|where|when|why|how|who|count|distance|yes_no'))
  )
    return [];
  const [first, second] = [tokens.slice(0, index), tokens.slice(index + 1)];
  const name = first.find((token) => hasTag(token, 'type|object'));
  const pronoun = second.findIndex((token) => hasTag(token, 'it'));
  const hasName = second.some((token) => hasTag(token, 'type|object'));
  return [first, name && pronoun >= 0 && !hasName ? second.with(pronoun, name) : second];
}
