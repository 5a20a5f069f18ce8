// Questions about what happened: whether, how much, when, where, which most, and why it failed.
import type { EventKind } from '../../../memory/history/facts.ts';
import { equals } from '../../../memory/query/contract.ts';
import { hasTag, listNames, type QuestionKind } from '../../../memory/query/question.ts';
import { takeHealthLoss } from '../clauses.ts';
import { hasRelativeClause, hasSelection, isRanked, takeEpisodeSelector } from '../episode-selector.ts';
import { formatConditions } from '../measures.ts';
import { takeRegion } from '../regions.ts';
import { reportEvents, type EventRequest } from './event-reports.ts';
import { takeTicks, listInstances, takeEventClauses, takeEpisodeConditions } from './event-conditions.ts';
import { takeFocus } from './event-focus.ts';

const TRAITS: Partial<Record<EventKind, string>> = {
  hurt: 'is_hazard',
  died: 'is_hazard',
  collected: 'is_resource',
  crafted: 'is_craftable',
};

export const eventKind: QuestionKind = {
  name: 'events',
  examples: {
    'What killed me?': ['What was the cause of my demise?', 'What did me in?'],
    'What hurt me?': ['What inflicted harm on me?', 'What has been draining my life?'],
    'How much damage does X do?': ['How severe is X?', 'How nasty is a brush with X?'],
    'How much X did I collect in total?': [
      'How much X have I amassed?',
      'How much X did I accumulate?',
      'How much X have I mined?',
      'How much X have I chopped?',
    ],
    'How many times did I craft X?': ['How many X have I fabricated?'],
  },
  plan(question) {
    const selector = takeEpisodeSelector(question);
    const hasSelector = hasSelection(selector);
    const ticks = takeTicks(question);
    // The last event of an episode comes before its ending.
    if (question.has('last')) question.take('before me? (win|finish|lose|outcome)');
    takeHealthLoss(question);
    const isDanger = question.has('danger') && !question.has('where|area|region|place');
    const excepted = listNames(question.take('except (for|from|by)? type ((and|or) type)*') ?? [], 'type');
    const clauses = takeEventClauses(question, isDanger);
    const [clause] = clauses;
    // "Was every death by X?" asks whether X is the only subject.
    const isSole =
      question.isYesNo &&
      clause?.subjects.length === 1 &&
      question.take('(all|only) (?= (of|~me|it|category|aux){0,3} (~die|~hurt))') !== undefined;
    const soleSubject = isSole ? clause.subjects.pop() : undefined;
    if (
      !clause ||
      selector.references.length > 1 ||
      (question.isYesNo && question.has('each (?! ~hit)|always'))
    )
      return undefined;
    if (question.has('(?<! ~fail _*) how (do|modal) me|~unable _* present me lack|~outcome ~in? ~fail'))
      return undefined;
    // "Have I won without X?" counts episodes.
    if (clause.isNegated && question.isYesNo && question.has('win _* ~not|episode ~not')) return undefined;
    // What an action does is not how often it was done.
    if (
      clause.kind === 'acted' &&
      !hasSelector &&
      !clause.isNegated &&
      !question.has('past|count|total|often|most|least')
    )
      return undefined;
    if (selector.references.some(hasRelativeClause) && !question.isYesNo) return undefined;
    // An average or an extreme for each episode is a figure of episodes.
    const isPerEpisode =
      question.listUnused().some((it) => hasTag(it, 'episode') && !it.text.endsWith('s')) &&
      question.has('most|least|each|worst') &&
      !question.has('^ _? total _* each');
    if (
      clause.kind !== 'event' &&
      (isPerEpisode || (question.has('mean') && !question.has('~hit|~touch|~type _? ~deal|~do ~type')))
    )
      return undefined;
    const { kind, subjects, targets } = clause;
    if (kind !== 'hurt' && kind !== 'died' && question.has('touch')) return undefined;
    // "Where should I go?" is not about what happened.
    const isCorrection =
      kind === 'failed' && (targets.length === 1 || (subjects.length === 1 && question.has('~fail')));
    if (question.has('should') && !isCorrection && (kind !== 'hurt' || !question.has('most|more')))
      return undefined;
    const isGeneric = (isDanger || question.has('~do|~modal|~touch')) && !question.has('~past');

    // What went wrong at one tick may be of any kind.
    if (
      kind === 'failed' &&
      subjects.length + targets.length === 0 &&
      question.has('~tick_number') &&
      question.has('~why ~mistake')
    )
      return undefined;
    // A direction is the parameter of the action that failed.
    if (kind === 'failed')
      targets.push(...(question.take('(?<= ~action) region') ?? []).map(({ text }) => text));
    const countsAttempts = kind === 'acted' && !clause.isNegated && question.takeAny('attempt');

    const where = [
      equals('kind', kind === 'hurt' ? ['hurt', 'died'] : countsAttempts ? ['acted', 'failed'] : kind),
    ];
    if (subjects.length > 0) where.push(equals('subject', subjects));
    if (excepted.length > 0)
      where.push({ field: /failed|acted/.test(kind) ? 'target' : 'subject', op: '!=', value: excepted });
    // "Why did I fail in episode 3?" is about the episode.
    if (
      kind === 'failed' &&
      hasSelector &&
      question.has('why') &&
      subjects.length + targets.length + ticks.where.length === 0 &&
      !question.has('~act')
    )
      return undefined;
    const words = question.takeAll(`in_${kind}`).map((token) => listNames([token], 'word').at(-1)!);
    // A verb as general as "took" is a function word, unless the game reports with it.
    const verb = kind === 'event' && subjects.length === 0 && question.find('(?<= who) get')?.[0];
    if (verb && question.vocabulary.find([verb.text]).some(({ traits }) => traits.has('in_event')))
      words.push(verb.text);
    // In "A more than B", the words are alternatives to compare, and not all part of one text.
    const areRivals = words.length > 1 && question.has('than|or|compare');
    const phrases = areRivals ? [] : words;
    const asksWho = question.has('who');
    const named = kind === 'event' ? targets.flatMap((name) => [name, ...listInstances(question, name)]) : [];
    if (kind !== 'event' && targets.length > 0) where.push(equals('target', targets));
    for (const value of [...phrases, ...(named.length > 0 ? [named] : [])])
      where.push({ field: 'message', op: 'has', value });
    const region =
      question.has('region') && /hurt|died|collected|crafted|found|healed/.test(kind)
        ? takeRegion(question)
        : undefined;
    if (region) where.push(equals('region', region.names));
    const visibility = /hurt|died|found/.test(kind) ? question.take('hidden|visible') : undefined;
    if (visibility) where.push(equals('is_hidden', String(hasTag(visibility[0], 'hidden'))));

    const threshold = question.isYesNo ? question.take('(more than|above|at_least) number') : undefined;
    const conditions = takeEpisodeConditions(question, clauses.slice(1));
    const focus =
      conditions &&
      takeFocus(question, clause, {
        isDanger,
        hasSelector,
        hasWords: phrases.length + named.length > 0,
        hasRivals: areRivals || asksWho,
      });
    if (!conditions || !focus) return undefined;
    const category = question.takeAll(
      kind === 'found'
        ? 'category'
        : kind === 'hurt' || kind === 'died'
          ? 'hazard'
          : kind === 'collected'
            ? 'resource'
            : 'none',
    );
    const traits = ['hazard', 'resource', 'station']
      .filter((tag) => category.some((token) => hasTag(token, tag)))
      .map((tag) => `is_${tag}`);
    const listTypes = (trait: string) =>
      question.vocabulary
        .list('type')
        .filter((it) => it.traits.has(trait))
        .map(({ name }) => name);
    if (kind === 'found' && subjects.length === 0 && traits.length > 0)
      where.push(equals('subject', traits.flatMap(listTypes)));
    question.takeAll('how|happen|outcome|often|count|each|mean|danger|hit|waste');
    if (!question.isYesNo) question.takeAll('all');
    if (kind === 'acted') question.takeAll('work');
    if (question.isYesNo) question.take('(?<= ~any | ~there) episode (where|when)?');
    question.take('(?<= ~in | ~each | ~all | ~of | ~number | ~win | ~lose) episode');

    const objects = question.vocabulary
      .list('object')
      .filter(({ type }) => type !== undefined && targets.includes(type));
    const request: EventRequest = {
      ...focus,
      clause,
      selector,
      where: [...where, ...ticks.where, ...conditions],
      phrase: `${ticks.phrase}${excepted.length > 0 ? ` (leaving out ${excepted.join(' and ')})` : ''}${visibility ? ` (${visibility[0]!.text} only)` : ''}${region ? ` in the ${region.label}` : ''}${conditions.length > 0 ? ` in episodes${formatConditions(conditions)}` : ''}`,
      words: phrases,
      messageKeys: areRivals
        ? words
        : asksWho
          ? 'first word'
          : question.has('which ~has_place')
            ? named.filter((name) => /\d$/.test(name))
            : undefined,
      soleSubject,
      countsAttempts,
      isGeneric,
      isPresumed: !question.isYesNo && question.has('~why|^ (~when|~where)'),
      minimum: threshold && threshold.at(-1)!.number! + (hasTag(threshold[0], 'at_least') ? 0 : 1e-6),
      candidates:
        focus.groupBy === 'target'
          ? objects.map(({ name }) => name)
          : subjects.length > 0
            ? subjects
            : listTypes(traits[0] ?? TRAITS[kind] ?? 'none'),
      unrecorded:
        kind === 'found' && question.has('~is_obstacle')
          ? 'Sightings of obstacles'
          : kind === 'collected' && question.has('~has_contact_effect (?<! ~is_collected)')
            ? 'Contacts that add no item'
            : undefined,
      assumesOwnership:
        kind === 'event' &&
        words.length === 0 &&
        question.has('~me _? (~event|~get)|~own (?<= ~event)|~own ~event'),
    };
    return {
      spansScenarios: !isRanked(selector),
      includesPool: !hasSelector,
      run: (context) => reportEvents(context, request),
    };
  },
};
