import { distance } from '../../common/geometry.ts';
import { plural, rankBy } from '../../common/lists.ts';
import { describeEvent } from '../../memory/digest/event-text.ts';
import type { EpisodeEvent } from '../../memory/digest/events.ts';
import type { EpisodeRow } from '../../memory/history/episode-source.ts';
import type { EventRow } from '../../memory/history/event-source.ts';
import { formatAction, type EpisodeFacts } from '../../memory/history/facts.ts';
import { equals } from '../../memory/query/contract.ts';
import { resolveScope } from '../../memory/query/engine.ts';
import { getMapQueries, type PlaceRow } from '../../memory/query/place-source.ts';
import type { Evidence, PlanContext } from '../../memory/query/question.ts';
import { describeLocation } from '../../memory/spatial/locations.ts';
import { formatCounts } from '../../protocol/world.ts';
import { describePassage, PLACE_KINDS } from '../passages.ts';

/** The number of events in which a place's latest sighting is looked for. */
const MAX_SIGHTINGS = 200;

export async function citeEvent(context: PlanContext, row: EventRow, times = 1): Promise<Evidence> {
  const { episode, tick, kind, subject, position, count, outcome, place_type: type, scenario } = row;
  const { map } = scenario === context.scenario ? context : await resolveScope(context.view, scenario);
  const isOnMap = row.map === map;
  const isOutdated =
    isOnMap && type && position && !getMapQueries(context.view, map).findPlace(type, position);
  const hasPosition =
    position && isOnMap && !isOutdated && (type || kind === 'acted' || !PLACE_KINDS.has(kind));
  return {
    episode,
    tick,
    text: describeRow(row, isOnMap),
    kind,
    subject,
    ...(hasPosition && { position }),
    ...(count !== undefined && { count }),
    ...(row.is_hazard && { is_hazard: true }),
    source: outcome ? 'past' : 'current',
    times,
    ...(outcome && { outcome }),
    ...(isOutdated && outcome && { outdated: true }),
  };
}

function describeRow(row: EventRow, isOnMap: boolean): string {
  const { kind, subject, message, merged_count: mergedCount } = row;
  if (mergedCount)
    return `${kind} ${subject}${row.count ? ` (${row.count})` : ''}; the details were not kept.`;
  if (kind === 'acted') return `Completed ${formatAction(row)}.`;
  if (kind === 'failed') return describeEvent({ ...row, action: formatAction(row), message } as EpisodeEvent);
  return describePassage({ ...row, kind }, isOnMap ? 'full' : 'unlocated');
}

/** A place is cited by its latest sighting in the logs. */
export async function citePlaces(context: PlanContext, places: readonly PlaceRow[]): Promise<Evidence[]> {
  const cited = places.slice(0, context.evidenceCount);
  const sightings = new Map<number, EventRow[]>();
  for (const [episode, group] of Map.groupBy(cited, (place) => place.last_seen)) {
    const where = [
      equals('episode', episode),
      equals('kind', ['found', 'hurt', 'died']),
      equals(
        'subject',
        group.map(({ type }) => type),
      ),
    ];
    sightings.set(
      episode,
      (await context.lookUp<EventRow>({ from: 'events', where, count: MAX_SIGHTINGS })).rows,
    );
  }
  const { scale } = getMapQueries(context.view, context.map);
  return cited.map((place) => {
    const { type, kind, position, count, last_seen: episode, source, episodes_seen: times, radius } = place;
    const getGap = (row: EventRow) =>
      row.subject === type && row.position ? distance(row.position, position) : Infinity;
    const [row] = rankBy(
      sightings.get(episode)!.filter((it) => getGap(it) <= scale / 2 + radius),
      (it) => -getGap(it),
    );
    return {
      episode,
      tick: row?.tick ?? 0,
      text: row ? describeRow(row, true) : `${describeLocation(place)}.`,
      kind: row?.kind ?? 'found',
      subject: type,
      position,
      ...(kind === 'resource' && { count }),
      ...(kind === 'hazard' && { is_hazard: true }),
      source,
      times,
      ...(row?.outcome && { outcome: row.outcome }),
    };
  });
}

export function citeEpisode({ episode, ticks: tick, outcome, cause, detail, score }: EpisodeRow): Evidence {
  const ending = outcome
    ? `Ended in ${outcome === 'partial' ? 'a partial result' : outcome} (${detail || cause})`
    : 'In progress';
  const source = outcome ? 'past' : 'current';
  const text = `${ending} with score ${score}.`;
  return {
    episode,
    tick,
    text,
    kind: 'lesson',
    subject: outcome ?? 'progress',
    source,
    times: 1,
    ...(outcome && { outcome }),
  };
}

export function citeGoal({ episode, goal: text, scenario: subject, outcome }: EpisodeFacts): Evidence {
  return { episode, tick: 0, text, kind: 'goal', subject, source: outcome ? 'past' : 'current', times: 1 };
}

/** Its text, followed by where it is in the logs. */
export function formatCitation({ text, episode, tick, outdated }: Evidence): string {
  return `${text.trim().replace(/\.$/, '')} (episode ${episode}, tick ${tick}${outdated ? '; no longer there' : ''}).`;
}

export function describeEpisode(row: EpisodeRow): string {
  const { episode, outcome, cause, detail, score, ticks, damage, collected = {}, crafted = [] } = row;
  const endings = {
    success: 'was won',
    failure: 'was lost',
    partial: 'ran out of time',
    interrupted: 'was interrupted',
  };
  const ending = outcome ? `${endings[outcome]} (${outcome}: ${detail || cause})` : 'is in progress';
  const craftedCounts = Object.fromEntries(
    [...Map.groupBy(crafted, (item) => item)].map(([item, { length }]) => [item, length]),
  );
  return [
    `Episode ${episode} ${ending}: score ${score}`,
    plural(ticks, 'tick'),
    `${damage || 'no'} damage`,
    formatCounts(collected) && `collected ${formatCounts(collected)}`,
    crafted.length > 0 && `crafted ${formatCounts(craftedCounts)}`,
  ]
    .filter(Boolean)
    .join(', ')
    .concat('.');
}

export function joinSentences(...sentences: (string | false | undefined)[]): string {
  return sentences.filter(Boolean).join(' ');
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
