import { formatPosition, round } from '../../common/geometry.ts';
import { plural } from '../../common/lists.ts';
import { formatCounts, surplus } from '../../protocol/world.ts';
import type { EpisodeDigest } from '../digest/digest.ts';
import { describeEvent, type TextStyle } from '../digest/event-text.ts';
import { listEvents, type EpisodeEvent } from '../digest/events.ts';
import type { Outcome, Reflection } from './schemas.ts';

const MAX_POINTS = 5;

/** Every sentence rests on an event of the log. */
export function buildReflection(digest: EpisodeDigest, outcome: Outcome): Reflection {
  const describeKinds = (...kinds: EpisodeEvent['kind'][]) =>
    kinds
      .flatMap((kind) => listEvents(digest).filter((event) => event.kind === kind))
      .slice(0, MAX_POINTS)
      .map((event) => describeEvent(event));
  return {
    worked: describeKinds('crafted', 'collected', 'healed'),
    failed: describeKinds('died', 'hurt', 'failed'),
    lesson: describeLesson(digest, outcome),
    ...((outcome === 'failure' || outcome === 'partial') && { critique: describeShortfall(digest) }),
  };
}

export function describeLesson(digest: EpisodeDigest, outcome: Outcome, style: TextStyle = 'full'): string {
  const { now, state } = digest.observer;
  const events = listEvents(digest);
  const death = events.find(({ kind }) => kind === 'died');
  if (death?.is_moving) return `Keep away from every ${death.subject}: it moves, and it killed me.`;
  if (death && !death.place_type)
    return `Guard against ${death.subject}: it killed me at tick ${now.tick}, and is not tied to a place.`;
  if (death) {
    const where = style === 'full' ? ` at ${formatPosition(death.position)}` : '';
    return `Keep away from the ${death.subject}${where}: it killed me.`;
  }
  if (outcome === 'interrupted')
    return 'The episode was cut off, so its score says nothing about the strategy.';
  if (outcome === 'success') {
    const items = events
      .filter(({ kind }) => kind === 'collected' || kind === 'crafted')
      .map(({ subject }) => subject);
    const order = [...new Set(items)].join(', then ');
    return `Reached the goal in ${now.tick} ticks${order ? ` by getting ${order}` : ''}.`;
  }
  const missingItems = Object.keys(surplus(digest.start.needs, state.inventory));
  if (missingItems.length > 0)
    return `Go straight to what is known, and search new ground for ${missingItems.join(' and ')}.`;
  return `It ended at tick ${now.tick} (${digest.end?.detail || digest.end?.cause}); try another approach.`;
}

function describeShortfall(digest: EpisodeDigest): string {
  const { totals, observer, start, damage, failedSteps, inventory } = digest;
  const missing = surplus(start.needs, observer.state.inventory);
  const uncollected = [...digest.objects.sightings.values()].filter(
    ({ object, isGone }) => !isGone && Object.hasOwn(missing, object.type),
  );
  const ticksSinceGain =
    observer.now.tick - Math.max(inventory.gains.at(-1)?.tick ?? 0, digest.lastScoringTick);
  const points = [
    Object.keys(missing).length > 0 && `Still lacked ${formatCounts(missing)}.`,
    uncollected.length > 0 && `Saw ${plural(uncollected.length, 'needed item')} and did not collect them.`,
    totals.damage > 0 && `Lost ${round(totals.damage, 0)} health in ${plural(damage.hits.length, 'hit')}.`,
    failedSteps.length > 0 && `${plural(failedSteps.length, 'action')} failed.`,
    totals.lost > 0 && `Lost ${plural(totals.lost, 'decision')} to errors.`,
    ticksSinceGain > observer.now.tick / 3 && `Gained nothing in the last ${ticksSinceGain} ticks.`,
  ];
  const lastEvent = listEvents(digest).at(-1);
  return (
    points.filter(Boolean).join(' ') ||
    (lastEvent ? describeEvent(lastEvent, 'unlocated') : 'Nothing notable happened.')
  );
}
