// What went wrong in episodes, for the questions that ask why and what to do differently.
import { formatPosition } from '../../../common/geometry.ts';
import { plural } from '../../../common/lists.ts';
import { EpisodeStore } from '../../../memory/episodic/store.ts';
import type { EpisodeRow } from '../../../memory/history/episode-source.ts';
import type { EventRow } from '../../../memory/history/event-source.ts';
import { equals, type Condition } from '../../../memory/query/contract.ts';
import type { PlanContext } from '../../../memory/query/question.ts';
import { describeEpisode } from '../citations.ts';
import { formatList } from '../episode-selector.ts';

const MAX_SETBACKS = 3;
const MAX_TARGETS = 12;

/** The harm and the failed actions in the episodes that meet `where`, most costly first. */
export async function listSetbacks(context: PlanContext, where: Condition[], names: string[] = []) {
  const find = (kinds: string[], field: string, groupBy: string) =>
    context.query<EventRow>({
      from: 'events',
      where: [...where, equals('kind', kinds), ...(names.length > 0 ? [equals(field, names)] : [])],
      group_by: groupBy,
      count: MAX_SETBACKS,
    });
  const [harms, failures] = [
    await find(['hurt', 'died'], 'subject', 'subject'),
    await find(['failed'], 'target', 'message'),
  ];
  const targets = (await find(['failed'], 'target', 'target'))
    .groups!.slice(0, MAX_TARGETS)
    .map(({ key }) => key);
  const hidden = new Set(harms.rows.filter((row) => row.is_hidden).map(({ subject }) => subject));
  const formatLatest = (type: string) => {
    const position = harms.rows.find(({ subject }) => subject === type)?.position;
    return position ? `, last at ${formatPosition(position)}` : '';
  };
  const hazards = harms
    .groups!.slice(0, MAX_SETBACKS)
    .map(
      ({ key, sum, count }) =>
        `${key} (${sum} damage in ${plural(count, 'hit')}${hidden.has(key) ? ', some hidden' : ''}${formatLatest(key)})`,
    );
  const reasons = failures
    .groups!.slice(0, MAX_TARGETS)
    .map(({ key, count }) => `"${key}" (${plural(count, 'time')})`);
  const onTargets = targets.length > 0 ? ` on ${formatList(targets)}` : '';
  return {
    harm: harms.count > 0 && formatList(hazards),
    failure:
      failures.count > 0 &&
      `${plural(failures.count, 'action')} that failed${onTargets}: ${reasons.join(', ')}`,
    rows: [...harms.rows, ...failures.rows],
  };
}

/** One sentence with how it ended and all that went wrong. */
export async function summarizeCauses(context: PlanContext, row: EpisodeRow): Promise<string> {
  const { harm, failure } = await listSetbacks({ ...context, query: (query) => context.lookUp(query) }, [
    equals('episode', row.episode),
  ]);
  const { critique } = context.view.getProjection(EpisodeStore).find(row.episode)?.reflection ?? {};
  const parts = [
    describeEpisode(row).replace(/\.$/, ''),
    critique?.replace(/\.$/, '').replaceAll('. ', '; '),
    harm && `I was hurt by ${harm}`,
    failure && `I had ${failure}`,
  ];
  return `${parts.filter(Boolean).join('; ')}.`;
}
