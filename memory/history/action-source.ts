import type { Position } from '../../common/geometry.ts';
import { equals, type Condition, type QueryScope, type QuerySource } from '../query/contract.ts';
import { createRowSource } from '../query/row-source.ts';
import { formatAction, type EpisodeFacts, type HistoryEvent } from './facts.ts';
import type { History } from './history.ts';
import { EpisodeSelection, listSelected, rankSelected } from './selection.ts';

export interface ActionRow {
  episode: number;
  step: number;
  tick: number;
  kind: HistoryEvent['kind'];
  /** The item gained, or the action. */
  subject: string;
  /** The item or the object, and its type. */
  target: string[];
  count: number;
  position?: Position;
  text: string;
}

const FIELDS = ['episode', 'step', 'tick', 'kind', 'subject', 'target', 'count'] as const;

/** The steps of one episode in order: by default the fastest win, on the latest map that has one. */
export function createActionSource(load: () => Promise<History>): QuerySource {
  return {
    name: 'actions',
    fields: FIELDS,
    async run(query, scope) {
      const history = await load();
      const ordinal = chooseEpisode(history, query.where ?? [], scope);
      const facts = ordinal === undefined ? undefined : history.readFacts(ordinal);
      const rows = facts && facts.missing !== 'events' ? listSteps(facts) : [];
      const source = createRowSource<ActionRow>('actions', FIELDS, () => rows);
      const result = await source.run({ count: rows.length, ...query }, scope);
      const isComplete = !facts?.missing && !facts?.events.some(({ merged_count: count }) => count);
      return isComplete
        ? result
        : { ...result, caveat: `Not all steps of episode ${facts?.episode} were kept.` };
    },
  };
}

function chooseEpisode(history: History, where: readonly Condition[], scope: QueryScope): number | undefined {
  const select = (conditions: Condition[]) => new EpisodeSelection(history, conditions).mask;
  const named = where.filter(({ field }) => field === 'episode');
  if (named.length > 0) return listSelected(select(named), 1)[0];

  const wins = [equals('scenario', scope.scenario), equals('outcome', 'success')];
  const hasSteps = history.getColumn('missing', 'events');
  const findFastest = (conditions: Condition[], includesExpired: boolean) => {
    const mask = select(conditions);
    if (!includesExpired && hasSteps.includes(1))
      hasSteps.forEach((value, index) => value && (mask[index] = 0));
    return rankSelected(mask, 1, history.getColumn('measure', 'ticks'), -1)[0];
  };
  const onMap = [...wins, equals('map', scope.map)];
  return findFastest(onMap, false) ?? findFastest(wins, false) ?? findFastest(wins, true);
}

/** Gains, and actions on objects. In an episode with neither, every completed action is a step. */
function listSteps({ episode, events }: EpisodeFacts): ActionRow[] {
  const gains = events.filter(({ kind }) => kind === 'collected' || kind === 'crafted');
  const gained = new Set(gains.flatMap(({ subject, place_type: type }) => [subject, type]));
  const isKeyStep = (event: HistoryEvent) =>
    event.kind === 'acted'
      ? event.target_type !== undefined && !gained.has(event.target_type)
      : event.kind === 'collected' || event.kind === 'crafted';
  const steps = events.some(isKeyStep)
    ? events.filter(isKeyStep)
    : events.filter(({ kind }) => kind === 'acted');

  const runs: { event: HistoryEvent; name: string; count: number }[] = [];
  for (const event of steps) {
    const name = event.kind === 'acted' ? formatAction(event) : `${event.kind} ${event.subject}`;
    if (runs.at(-1)?.name !== name) runs.push({ event, name, count: 0 });
    runs.at(-1)!.count += event.count ?? 1;
  }
  return runs.map(
    ({ event: { tick, kind, subject, target, target_type: type, position }, name, count }, index) => {
      const isGain = kind !== 'acted';
      const text = isGain
        ? `${kind === 'crafted' ? 'craft' : 'collect'} ${count} ${subject}`
        : `${name}${count > 1 ? ` ${count} times` : ''}`;
      const targets = isGain ? [subject] : [target, type].filter((it) => it !== undefined);
      return { episode, step: index + 1, tick, kind, subject, target: targets, count, position, text };
    },
  );
}
