// Questions about what to do: lessons, what to avoid, and the goal.
import { plural } from '../../../common/lists.ts';
import { EpisodeStore } from '../../../memory/episodic/store.ts';
import type { ActionRow } from '../../../memory/history/action-source.ts';
import type { EpisodeRow } from '../../../memory/history/episode-source.ts';
import { loadHistory } from '../../../memory/history/store.ts';
import { equals } from '../../../memory/query/contract.ts';
import {
  listNames,
  type Finding,
  type PlanContext,
  type QuestionKind,
} from '../../../memory/query/question.ts';
import type { RecipeRow } from '../../../memory/query/strategy-sources.ts';
import type { StrategyNote } from '../../../memory/strategy/schemas.ts';
import { countOf, formatCounts } from '../../../protocol/world.ts';
import {
  citeGoal,
  capitalize,
  citeEpisode,
  citeEvent,
  describeEpisode,
  joinSentences,
} from '../citations.ts';
import {
  FINISHED,
  formatList,
  LOST,
  NO_SUCH_EPISODE,
  resolveReference,
  takeEpisodeSelector,
  type EpisodeReference,
} from '../episode-selector.ts';
import { explainEpisode } from './episode-reports.ts';
import { formatSteps } from './order.ts';
import { listSetbacks } from './setbacks.ts';

const MAX_POINTS = 3;
/** Matches the description of an item that helps against hazards. */
const PROTECTION = /\b(hidden|danger|hazard|protect|damage)/i;
const ASKS_ADVICE = `advice | different | avoid | (should|how (do|modal|to)|which modal) _* (improve|better|change|more|less|rise)
  | which should me do | (which|count) _* me lack | which _? should me have (go|collect|see|do) | how should me go? future? $ | which _* (me go|me do|attempt) _* future | which (aux me)? _? mistake`;

export const adviceKind: QuestionKind = {
  name: 'advice',
  examples: {
    'What should I do differently?': [
      'Where is there room to grow?',
      'What ought I to adjust?',
      'What are my weak points?',
    ],
    'What should I avoid?': ['What pitfalls should I be wary of?'],
  },
  plan(question) {
    // A lesson is drawn after its episode.
    question.take('(?<= change | different | advice | ^) after');
    const { references, range, bounds } = takeEpisodeSelector(question);
    const isAsked =
      question.has(ASKS_ADVICE) ||
      (references.length === 1 && question.has('mistake') && question.has('why|which'));
    if (
      !isAsked ||
      references.length > 1 ||
      range.length + bounds.length > 0 ||
      question.has('count|most (?! category)|(?<! which) most')
    )
      return undefined;
    if (question.has('(win|best) advice|advice _* (win|work|best)') && !question.has('should|different'))
      return undefined;
    if (question.has('is_craftable') && question.isYesNo) return undefined;
    if (question.has('past _? avoid|how _{0,3} overcome (scenario_noun|contest|$)')) return undefined;
    // The game's reason for refusing an action says what to change.
    if (question.has('action (?<! craft|collect) _{0,3} fail')) return undefined;
    // One object's place in an order is no general advice.
    if (question.has('object (?<! is_hazard)') && question.has('which _? should')) return undefined;
    if (question.isYesNo && !question.has('advice|different|change')) return undefined;
    const asksAvoid = question.has('avoid|die|hurt') && !question.has('mistake|fail|improve|better');
    // "Which X should I avoid?" asks for places or steps.
    const names = question.has('(which|where) _? type')
      ? []
      : listNames(question.takeAll('is_hazard|is_target|is_craftable'), 'type', 'object');
    if (question.has('fail|mistake|which modal me craft to avoid')) question.takeAll('action|craft');
    question.take('(?<= ~me ~go | ~me ~do) first');
    question.takeAll(
      `event|happen|waste|finish|lack|high|low|timeout|than|if|decisions|later|health|advice|compare|avoid|improve|better|more|less|rise|best|future|how|why|score|ticks|win|fail|die|hurt|hazard|danger|not|survive|lose|episode|all|most|act|use|work|need|hidden|place`,
    );
    const asksShortfall = question.has('~lack|~resource|collect');
    if (question.has('~lack|~more|~better|~should ~me ~have')) question.takeAll('collect|resource|see');
    // The answer gives the position of each harm.
    if (asksAvoid && references.length > 0) question.takeAll('where');
    return { run: (context) => reportAdvice(context, references[0], { asksAvoid, asksShortfall }, names) };
  },
};

async function reportAdvice(
  context: PlanContext,
  reference: EpisodeReference | undefined,
  { asksAvoid, asksShortfall }: { asksAvoid: boolean; asksShortfall: boolean },
  names: string[],
): Promise<Finding> {
  const findEpisode = async (query: object) =>
    (await context.lookUp<EpisodeRow>({ from: 'episodes', count: 1, ...query })).rows[0];
  const [row] = reference
    ? await resolveReference(context, reference)
    : [
        (await findEpisode({ where: [LOST] })) ??
          (await findEpisode({ where: [FINISHED], measure: 'score', order: 'lowest' })),
      ];
  if (!row) return NO_SUCH_EPISODE;
  const where = reference ? [equals('episode', row.episode)] : [];
  const { harm, failure, rows } = await listSetbacks(context, where, names);
  const { rows: notes } = await context.lookUp<StrategyNote>({
    from: 'strategies',
    where: [equals('status', 'confirmed')],
    count: Infinity,
  });
  const { rows: steps } = await context.lookUp<ActionRow>({ from: 'actions' });
  const avoided = [harm, failure && `the ${failure}`].filter(Boolean).join(', and ');
  const { rows: recipes } = await context.lookUp<RecipeRow>({ from: 'recipes', count: Infinity });
  const aids = rows.some((event) => event.is_hidden)
    ? recipes.filter(({ description = '' }) => PROTECTION.test(description))
    : [];
  const { critique } = context.view.getProjection(EpisodeStore).find(row.episode)?.reflection ?? {};
  const correction =
    !asksAvoid &&
    critique &&
    `correct the faults of episode ${row.episode} (${critique.replace(/\.$/, '').replaceAll('. ', '; ')})`;
  const points = [
    asksShortfall && correction,
    avoided && `avoid ${avoided}`,
    ...aids.map(({ item, description }) => `craft ${item} (${description!.replace(/\.$/, '')})`),
    !asksShortfall && correction,
    !asksAvoid && failure && steps[0] && `start with ${steps[0].text}`,
  ]
    .filter(Boolean)
    .join('; ');
  const lesson = joinSentences(describeEpisode(row), await explainEpisode(context, row, true));
  const events = await Promise.all(rows.map((event) => citeEvent(context, event)));
  return {
    text: joinSentences(
      points && `${reference ? `From episode ${row.episode}: ${points}` : capitalize(points)}.`,
      lesson,
      ...notes
        .filter(({ habit }) => habit)
        .slice(0, MAX_POINTS)
        .map(({ text }) => `${text}.`),
      steps[0] && !asksAvoid && `Repeat my fastest win, episode ${steps[0].episode}: ${formatSteps(steps)}.`,
    ),
    caveat: names.length > 0 && !avoided ? `I have had no trouble with ${formatList(names)}.` : undefined,
    evidence: asksAvoid ? [...events, citeEpisode(row)] : [citeEpisode(row), ...events],
  };
}

export const goalKind: QuestionKind = {
  name: 'goal',
  examples: { 'What is the goal?': ['What am I supposed to accomplish?', 'What is this game about?'] },
  plan(question) {
    const asksLimit =
      question.takeAny('time_limit') || question.take('count ticks (do|present) me (have|get)') !== undefined;
    const asksActions = !question.has('past|count (?! act)|most|fail') && question.takeAny('act');
    const asksNeeds =
      question.has('need') && question.has('win|goal|finish|count is_needed|count _ is_needed|collect');
    if (!asksLimit && !asksActions && !asksNeeds && !(question.has('goal') && !question.has('past')))
      return undefined;
    const items = listNames(question.takeAll('is_needed'), 'type');
    const isYesNo = question.isYesNo;
    if (isYesNo && items.length === 0) return undefined;
    question.takeAll('goal|need|win|finish|count|collect|resource|each|all|episode|attempt|use|member');
    return {
      async run(context) {
        const facts = (await loadHistory(context.view)).findLatestFacts(context.scenario);
        if (!facts) return NO_SUCH_EPISODE;
        const { goal, needs, max_ticks: limit, actions } = facts;
        const text = joinSentences(
          ...items.map((item) => `The goal needs ${countOf(needs, item)} ${item}.`),
          asksLimit &&
            (limit ? `An episode lasts at most ${plural(limit, 'tick')}.` : 'The game states no time limit.'),
          asksActions &&
            `My ${plural(actions.length, 'action')}: ${formatList(actions.map(([name]) => name))}.`,
          `The goal: ${goal}`,
          asksNeeds && formatCounts(needs) && `It needs ${formatCounts(needs)}.`,
        );
        const isEmpty = items.some((item) => countOf(needs, item) === 0);
        const evidence = [citeGoal(facts)];
        return { text, evidence, isEmpty, verdict: isYesNo ? !isEmpty : undefined };
      },
    };
  },
};
