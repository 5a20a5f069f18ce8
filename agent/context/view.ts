// The objects in view, as lines of the context.
import { distance, formatPosition, getDirection, ORIGIN, round } from '../../common/geometry.ts';
import type { Observation, VisibleObject } from '../../protocol/observation.ts';
import { formatValue } from '../result-text.ts';
import type { ContextLine } from './lines.ts';
import { formatSize } from './senses.ts';

/** By kind: the rank of the nearest object of a type, and what each further one adds. */
const RANKS = { hazard: [0, 0.3], obstacle: [1.5, 3], default: [0, 1] } as const;
/** In metres. A smaller difference is that of a body's centre from the ground. */
const MIN_HEIGHT_DIFFERENCE = 1.5;

export interface ViewOptions {
  isNew(object: VisibleObject): boolean;
  maxFieldChars: number;
  maxCount: number;
}

export function getViewHeading({ view_radius: radius }: Observation): string {
  return `In view (radius ${round(radius)}):`;
}

/** Nearest first. */
export function describeView(observation: Observation, options: ViewOptions): ContextLine[] {
  const countsByType = new Map<string, number>();
  return observation.visible
    .map((object) => {
      const index = countsByType.get(object.type) ?? 0;
      countsByType.set(object.type, index + 1);
      const [first, step] =
        RANKS[object.kind === 'hazard' || object.kind === 'obstacle' ? object.kind : 'default'];
      return { object, rank: first + step * index };
    })
    .sort((a, b) => a.rank - b.rank)
    .slice(0, options.maxCount)
    .sort((a, b) => a.object.distance - b.object.distance)
    .map(({ object, rank }) => ({
      text: describeObject(object, observation, options),
      rank,
      heading: getViewHeading(observation),
    }));
}

function describeObject(
  object: VisibleObject,
  { position: from, perspective }: Observation,
  options: ViewOptions,
) {
  const { name, type, kind, position, radius, size, velocity, fields } = object;
  const traits = [
    !name.toLowerCase().includes(type.toLowerCase()) && type,
    kind !== 'other' && kind,
    size
      ? `size ${formatSize(size)}`
      : (kind === 'hazard' || kind === 'obstacle') && `radius ${round(radius, 1)}`,
  ].filter(Boolean);
  const rise = position.y - from.y;
  const speed = distance(velocity, ORIGIN);
  const details = [
    `${name}${traits.length > 0 ? ` [${traits.join(', ')}]` : ''} at ${formatPosition(position)}`,
    `${round(object.distance, object.distance < 10 ? 1 : 0)} away${object.distance > 0 ? ` (${getDirection(from, position, perspective)})` : ''}`,
    Math.abs(rise) > MIN_HEIGHT_DIFFERENCE && `${round(Math.abs(rise), 1)} ${rise > 0 ? 'higher' : 'lower'}`,
    speed > 0 &&
      `moving ${getDirection(ORIGIN, velocity, perspective)} at ${Number(speed.toPrecision(2))} a tick`,
    options.isNew(object) && 'new',
    fields && formatValue(fields, options.maxFieldChars),
  ];
  return details.filter(Boolean).join(', ');
}
