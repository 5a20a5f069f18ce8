// What a question asks of the events that it selects: a total, a ranking, a list, one occurrence or the reasons.
import { hasTag, type Question } from '../../../memory/query/question.ts';
import type { Clause } from '../clauses.ts';
import type { EventRequest } from './event-reports.ts';

type Focus = Pick<
  EventRequest,
  'focus' | 'groupBy' | 'order' | 'verdict' | 'byCount' | 'byMean' | 'offset' | 'length'
>;

export function takeFocus(
  question: Question,
  clause: Clause,
  {
    isDanger,
    hasSelector,
    hasWords,
    hasRivals,
  }: Record<'isDanger' | 'hasSelector' | 'hasWords' | 'hasRivals', boolean>,
): Focus | undefined {
  const { kind, subjects, targets, isNegated } = clause;
  const isAction = kind === 'failed' || kind === 'acted';
  const isOnType = isAction && question.has('~has_place (?<! ~object)|which ~category|which ~it');
  const asksEpisode = question.has('(which|count) episode');
  if (asksEpisode && (!hasWords || isNegated)) {
    if (!question.has('first|last') || isNegated) return undefined;
  }
  const defaultGroup =
    kind === 'event' ? 'message' : isOnType || (isAction && targets.length > 1) ? 'target' : 'subject';
  const groupBy = asksEpisode
    ? 'episode'
    : question.has('(which|most|least) _? area|where _* (most|least)')
      ? 'region'
      : kind === 'failed' &&
          (question.has('why|mistake|cause|say|happen _* ~attempt|~lack|~which ~aux ~mistake') ||
            (!isOnType && question.has('most ~fail|often ~fail')))
        ? 'message'
        : defaultGroup;
  question.takeAll(`who${asksEpisode ? '|episode' : ''}${groupBy === 'region' ? '|area|where' : ''}`);
  const verdict = question.isYesNo ? !isNegated : undefined;
  if (isNegated && !question.isYesNo)
    return question.has('(which|count) (of|it)? (~category|~type|~act|aux)') &&
      !question.has('which aux _? ~episode')
      ? { focus: 'absent', groupBy }
      : undefined;

  // The game's reason for a failure says what would have worked.
  if (kind === 'failed' && question.has('~should|different|change|advice') && !question.isYesNo) {
    question.takeAll('advice|need|before|different|change|first');
    return { focus: 'reasons', groupBy: 'message' };
  }
  const hasAlternatives = kind === 'event' ? hasRivals : subjects.length > 1 || targets.length > 1;
  const extreme =
    question.take('most|least|worst') ?? (hasAlternatives ? question.take('more|less|worse') : undefined);
  if (extreme || (hasAlternatives && question.has('compare|than'))) {
    const order = extreme && hasTag(extreme[0], 'least|less') ? 'lowest' : 'highest';
    const isSingle =
      kind === 'hurt' &&
      groupBy === 'subject' &&
      subjects.length < 2 &&
      question.has(
        '~size ~hit|where|when|size ~hit|(~most|~least|~worst) ~hit $|(~in|~from) ~it? ~hit|~size ~hit',
      ) &&
      !question.has('which ~hazard');
    const byCount = question.has('often|~often') || question.has('(~most|~more|~least|~less) ~hit');
    const isAlternative = question.has('~or|same');
    const byMean =
      kind === 'hurt' && question.has('each ~hit|each ~touch|~more ~hit each|~hit ~more|~size ~hit');
    question.takeAll('than|compare|or|why|cause|die|between');
    if (isSingle) question.takeAll('where|when');
    if (isSingle || byMean) question.takeAll('size');
    if (isSingle) return { focus: 'extreme', groupBy, order };
    // "Which X hurt most?" ranks the places of one type.
    if (groupBy === 'subject' && subjects.length === 1 && !question.isYesNo && question.has('which _? ~type'))
      return undefined;
    if (isDanger && kind === 'died') clause.kind = 'hurt';
    return {
      focus: 'ranking',
      groupBy,
      order,
      byCount: byCount && !byMean,
      byMean,
      verdict: isAlternative ? undefined : verdict,
    };
  }
  if (
    question.has('first|last|ordinal') &&
    (question.has('do|modal') || kind === 'acted') &&
    !question.has('past') &&
    kind !== 'failed'
  )
    return undefined;
  const [edge, length] = question.take('(first|last) number (?<! it)') ?? [];
  if (edge) {
    question.takeAll('order|when');
    return {
      focus: 'sequence',
      groupBy,
      order: hasTag(edge, 'last') ? 'highest' : 'lowest',
      length: length!.number,
    };
  }
  const position = question.take('first|last|ordinal');
  if (position) {
    // The earliest tick of all is not that of the first occurrence.
    if (!hasSelector && position[0]!.text === 'earliest' && question.has('ticks')) return undefined;
    question.takeAll('when|where|episode|why|ticks|say');
    const order = hasTag(position[0], 'last') ? 'highest' : 'lowest';
    return question.isYesNo
      ? undefined
      : { focus: 'occurrence', groupBy, order, offset: Math.min(position[0]!.number ?? 1, 50) - 1 };
  }
  if ((kind === 'event' || hasSelector) && !/collected|crafted|acted/.test(kind) && question.take('order'))
    return { focus: 'sequence', groupBy, order: 'lowest' };
  if (
    kind === 'failed' &&
    (question.takeAny('why') || groupBy === 'message') &&
    !question.has('count|yes_no')
  ) {
    question.takeAll('when|if|say|lack');
    return { focus: 'reasons', groupBy: 'message' };
  }
  if (kind === 'died' || kind === 'hurt' || (kind === 'event' && question.has('~past ~me')))
    question.takeAll('why');
  // Where something can be had, or made, is a question about places or recipes.
  if (/collected|crafted|found/.test(kind) && !question.has('past|~total|count') && !hasSelector)
    return undefined;
  if (
    question.takeAny(kind === 'event' ? 'when' : 'where|when') ||
    (kind === 'event' && !question.has('count') && !question.isYesNo && !asksEpisode)
  ) {
    question.takeAll('place|area');
    return { focus: 'list', groupBy, verdict, order: hasSelector ? 'lowest' : 'highest' };
  }
  return { focus: 'total', groupBy, verdict, byCount: question.has('often') };
}
