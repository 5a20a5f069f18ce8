// Questions about the order of the actions that won, or of those in one episode.
import { plural } from '../../../common/lists.ts';
import type { ActionRow } from '../../../memory/history/action-source.ts';
import { equals } from '../../../memory/query/contract.ts';
import type { PlaceRow } from '../../../memory/query/place-source.ts';
import {
  hasTag,
  listNames,
  type Finding,
  type Plan,
  type PlanContext,
  type QuestionKind,
} from '../../../memory/query/question.ts';
import type { RecipeRow } from '../../../memory/query/strategy-sources.ts';
import { joinSentences } from '../citations.ts';
import {
  formatList,
  formatOrdinal,
  hasSelection,
  isRanked,
  NO_SUCH_EPISODE,
  resolveSelector,
  takeEpisodeSelector,
  type EpisodeSelector,
} from '../episode-selector.ts';
import { reportFacts } from './facts.ts';

interface OrderRequest {
  selector: EpisodeSelector;
  kinds: string[];
  /** Only steps on these types. */
  types: string[];
  /** The steps that are asked about, by name. */
  names: string[];
  /** From 1, or from -1 for the last. */
  position?: number;
  length: number;
  /** 1 for the step after a named one, and -1 for the one before. */
  relation?: number;
  asksExcluded: boolean;
  asksBetween?: boolean;
  /** Asks where the crafting steps were done. */
  asksStations?: boolean;
  asksCount: boolean;
  isYesNo: boolean;
}

const MAX_STEPS = 40;

export const orderKind: QuestionKind = {
  name: 'order',
  phrases: {
    overcome: 'beat beats beaten defeat clear overcome conquer get_through get_past',
    contest: 'fight battle duel combat race puzzle stage challenge opponent boss',
  },
  examples: {
    'In what order do I win?': [
      'What is the trick to clearing this?',
      'Walk me through a successful run',
      'What is the winning playbook?',
    ],
  },
  plan(question) {
    const selector = takeEpisodeSelector(question);
    const hasReference = selector.references.length > 0;
    // The steps are only those that worked.
    question.take('(not|except) (lack|fail) (attempt|it|action)?');
    // "First, second and third" is the order.
    const isEnumeration = question.take('first (and? ordinal)+ (and? last)?') !== undefined;
    // "Which came first, A or B?" asks whether A came before B.
    const rivalry = question.has('(type|object) or (type|object)')
      ? question.find('first|last|later')
      : undefined;
    const relation = question.find('after|before') ?? rivalry;
    const isEitherRelation = rivalry !== undefined || question.has('(before or after|after or before)');
    const position = relation
      ? undefined
      : question.find(
          'penultimate|step number|(first|last|ordinal) number?|(?<! to) start|(?<! order _{0,3}) (?<= type) (finish|outcome)',
        );
    const isAboutGoal = question.has('(goal_word (?<! type|object|action)|member|win|goal|need)');
    const isExplicit =
      isEnumeration ||
      question.has(
        'order|step|how finish|(how|which) (do|modal|past|to) _{0,4} (win|finish)|how (do|modal|to) me? overcome|(button|press|move|act|input) _* (win|overcome)|win (button|move|act|input)|(win|best) advice|advice _* (win|best)|which _* work',
      );
    const isAboutStep =
      (relation ?? position) &&
      question.has('action|object|type|collect|craft|act|go|do|should') &&
      (hasReference || isAboutGoal || !question.has('past'));
    const isMembership =
      (isAboutGoal ||
        (question.has('modal _? not object|(should|modal) me? (not|avoid|worth)|worth _? object') &&
          !question.has('is_hazard|is_resource'))) &&
      question.has('object|type') &&
      question.has('count|which|yes_no') &&
      !question.has('hidden or|or hidden|visible|which area|hidden $') &&
      !question.has('is_needed|is_input|is_craftable');
    if (!(isExplicit || isAboutStep || isMembership) || selector.references.length > 1) return undefined;
    if (
      question.has('fail|hurt|die|distance|see|when ~past') ||
      (!hasReference && question.has('(count|which) episode'))
    )
      return undefined;

    question.use(...(relation ?? []), ...(position ?? []));
    question.take('number (?= raw|ingredient)');
    const nouns = question.takeAll('type|object');
    const isNamed = (token: (typeof nouns)[0]) =>
      !hasTag(token, 'type') ||
      (relation !== undefined &&
        (question.tokens.indexOf(token) > question.tokens.indexOf(relation[0]!) ||
          question.isYesNo ||
          isEitherRelation)) ||
      (question.isYesNo && position !== undefined && nouns.every((it) => hasTag(it, 'type')));
    // In "after crafting X", the verb belongs to X and does not select steps.
    if (!isEitherRelation) question.take('(?<= ~after ~me? | ~before ~me?) (collect|craft)');
    const verbs = question.takeAll('collect|craft');
    const kinds = [...new Set(verbs.map((token) => (hasTag(token, 'craft') ? 'crafted' : 'collected')))];
    const length =
      position?.length === 1 ? question.take('(?<= which) number (?<! it) (?= ~type|~category)') : undefined;
    const number = [...(position ?? []), ...(length ?? [])].find((token) => token.number !== undefined);
    const isLength = length !== undefined || (position?.length === 2 && !hasTag(position[0], 'step'));
    const names = listNames(nouns.filter(isNamed), 'type', 'object');
    const request: OrderRequest = {
      selector,
      kinds:
        relation &&
        names.length > 0 &&
        kinds.length > 0 &&
        nouns.some((it) => !hasTag(it, kinds[0] === 'crafted' ? 'is_craftable' : 'is_collected'))
          ? []
          : kinds,
      types: listNames(
        nouns.filter((token) => !isNamed(token) && !hasTag(token, 'is_craftable')),
        'type',
      ),
      names,
      position:
        position &&
        (hasTag(position[0], 'penultimate')
          ? -2
          : hasTag(position[0], 'last|finish|outcome')
            ? -1
            : isLength
              ? 1
              : (number?.number ?? 1)),
      length: isLength ? number!.number! : 1,
      relation: relation && names.length > 0 ? (hasTag(relation[0], 'after') ? 1 : -1) : undefined,
      asksExcluded: question.takeAny('not|avoid'),
      asksStations: !(relation ?? position) && question.takeAny('station'),
      asksCount: question.has('count'),
      isYesNo: question.isYesNo && !question.takeAny('or'),
    };
    if (isEitherRelation) question.takeAll('or');
    request.asksBetween = names.length === 2 && !request.isYesNo && question.takeAny('between');
    if (relation) question.take('first (?= ~type)');
    if (relation && names.length === 0 && !hasTag(relation[0], 'next')) return undefined;
    question.takeAll(
      'order|step|action|act|win|finish|goal|goal_word|member|need|use|how|count|best|work|advice|successfully|hidden|all|resource|where|when|last_time|next|after|before',
    );
    question.takeAll('happen|worth|overcome|contest|scenario_noun|button|press|move|ingredient|raw|future');
    question.take('(?<= ~win | ~overcome) episode');
    if (!hasReference) question.take('speed least');
    if (question.has('should|modal')) question.takeAll('different');
    return {
      spansScenarios: hasReference && !isRanked(selector),
      run: (context) => reportOrder(context, request),
    };
  },
};

/** "I have done A and then B. What should I do now?" asks for the step after the last one that worked. */
export const nextStepKind: QuestionKind = {
  name: 'next step',
  plan(question) {
    // "I started with A. What should I have done instead?" asks for the first step of a win.
    if (
      question.has(
        '(first|start) _? is_target (?= _* should _* different)|is_target _? fail _* should me _{0,2} (first|start)',
      ) &&
      !question.has('is_hazard')
    ) {
      takeEpisodeSelector(question);
      question.takeAll('first|start|is_target|action|different|fail|attempt|where|has_place');
      return planStep({ names: [], position: 1 });
    }
    const done = question.find(
      'object (?! (fail|not|aux not)) (?= _* (which|where) _{0,2} (should|modal|do|next))',
    );
    if (
      !done ||
      question.isYesNo ||
      !question.has('should|next|advice') ||
      question.has('avoid|is_hazard|episode (?<! attempt)')
    )
      return undefined;
    const [name] = listNames(
      question
        .takeAll('object')
        .filter((token) => ![1, 2].some((offset) => hasTag(question.getNeighbour(token, offset), 'fail|not')))
        .filter((token, index) => index === 0 || !hasTag(question.getNeighbour(token, -1), 'attempt'))
        .slice(-1),
      'object',
    );
    if (!name || !question.has('action|work|after|successfully|object go')) return undefined;
    question.takeAll(
      'action|act|work|fail|not|next|after|where|attempt|different|is_target|first|goal_word|advice|future',
    );
    return planStep({ names: [name], relation: 1 });
  },
};

function planStep(step: Pick<OrderRequest, 'names' | 'position' | 'relation'>): Plan {
  const request = {
    selector: { references: [], range: [], bounds: [] },
    kinds: [],
    types: [],
    length: 1,
    asksExcluded: false,
    asksCount: false,
    isYesNo: false,
    ...step,
  };
  return { run: (context) => reportOrder(context, request) };
}

export function formatSteps(steps: readonly ActionRow[]): string {
  const rest = steps.length > MAX_STEPS ? `, and ${steps.length - MAX_STEPS} more` : '';
  return (
    steps
      .slice(0, MAX_STEPS)
      .map(({ text }) => text)
      .join(', ') + rest
  );
}

async function reportOrder(context: PlanContext, request: OrderRequest): Promise<Finding> {
  const { kinds, types, names, position, length, relation, asksExcluded, isYesNo } = request;
  const isWhole =
    kinds.length + names.length === 0 &&
    !(position ?? asksExcluded) &&
    !request.asksCount &&
    !request.asksStations &&
    !isYesNo;
  if (isWhole && !hasSelection(request.selector)) {
    const where = [equals('topic', 'winning_sequence')];
    if ((await context.lookUp({ from: 'facts', where })).count > 0)
      return reportFacts(context, 'winning_sequence');
  }
  const within = await resolveSelector(context, request.selector);
  if (!within) return NO_SUCH_EPISODE;
  const where = [
    ...within.where,
    ...(kinds.length > 0 ? [equals('kind', kinds)] : []),
    ...(types.length > 0 ? [equals('target', types)] : []),
  ];
  const { rows: steps } = await context.query<ActionRow>({ from: 'actions', where });
  const [first] = steps;
  if (!first)
    return {
      text: within.phrase ? `I have no such steps${within.phrase}.` : 'I have no win with such steps yet.',
      evidence: [],
      isEmpty: true,
      caveat: 'I know of no such order.',
    };

  const findIndex = (name: string) => steps.findIndex(({ target }) => target.includes(name));
  const indexes = names.map(findIndex);
  const [index = -1, otherIndex = -1] = indexes;
  let focus: ActionRow[] = [];
  let lead: string | undefined;
  let verdict: boolean | undefined;
  if (request.asksStations) {
    const { rows } = await context.lookUp<RecipeRow>({ from: 'recipes', count: Infinity });
    const stations = steps.flatMap(
      ({ kind, subject }) => (kind === 'crafted' && rows.find(({ item }) => item === subject)?.station) || [],
    );
    lead = `The stations in order: ${stations.filter((it, at) => it !== stations[at - 1]).join(', ') || 'none'}.`;
  } else if (indexes.includes(-1) && (isYesNo || !position)) {
    lead = `${names[indexes.indexOf(-1)]} is not among the steps.`;
    verdict = asksExcluded;
  } else if (request.asksBetween) {
    focus = steps.slice(Math.min(index, otherIndex) + 1, Math.max(index, otherIndex));
    lead = `Between them: ${formatSteps(focus) || 'nothing'}.`;
  } else if (relation && names.length > 1) {
    verdict = Math.sign(index - otherIndex) === relation;
    lead = `${names[0]} comes ${index < otherIndex ? 'before' : 'after'} ${names[1]}.`;
  } else if (relation) {
    const last = relation > 0 ? steps.findLastIndex(({ target }) => target.includes(names[0]!)) : index;
    focus = last + relation < 0 ? [] : steps.slice(last + relation, last + relation + 1);
    lead = `${focus.length > 0 ? formatSteps(focus) : 'Nothing'} comes ${relation > 0 ? 'after' : 'before'} ${names[0]}.`;
  } else if (position) {
    focus =
      position < 0
        ? steps.slice(position + 1 - length, steps.length + position + 1)
        : steps.slice(position - 1, position - 1 + length);
    verdict = focus.includes(steps[index]!);
    const label =
      position < 0
        ? position < -1
          ? 'Second to last'
          : 'Last'
        : position === 1
          ? 'First'
          : formatOrdinal(position);
    lead =
      focus.length > 0
        ? `${label}: ${formatSteps(focus)}.`
        : `There are only ${plural(steps.length, 'step')}.`;
  } else if (names.length > 0) {
    verdict = !asksExcluded;
    lead = names.map((name, at) => `${name} is step ${indexes[at]! + 1} of ${steps.length}.`).join(' ');
  } else if (asksExcluded) {
    const { rows } = await context.query<PlaceRow>({
      from: 'places',
      where: [equals('type', types)],
      count: Infinity,
    });
    const excluded = rows
      .flatMap((place) => place.names)
      .filter((name) => !steps.some(({ target }) => target[0] === name));
    lead = `${plural(excluded.length, types.join(' or '))} ${excluded.length === 1 ? 'is' : 'are'} not among the steps: ${formatList(excluded)}.`;
  } else if (request.asksCount) {
    lead = `It takes ${plural(types.length > 0 ? steps.reduce((total, { count }) => total + count, 0) : steps.length, types.join(' or ') || 'step')}.`;
  }
  const source = within.phrase
    ? `The order${within.phrase}`
    : `The order in my fastest win, episode ${first.episode}`;
  return {
    verdict: isYesNo ? verdict : undefined,
    caveat:
      (isYesNo && verdict === undefined) || (relation && indexes.includes(-1))
        ? 'I can give only the order itself.'
        : undefined,
    text: joinSentences(lead, `${source}: ${formatSteps(steps)}.`),
    evidence: (focus.length > 0 ? focus : steps).map(({ episode, tick, kind, subject, text, count }) => ({
      episode,
      tick,
      text,
      kind,
      subject,
      count,
      source: 'past',
      times: 1,
    })),
  };
}
