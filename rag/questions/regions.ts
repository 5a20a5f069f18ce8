import { COMPASS, getRegion, ORIGIN } from '../../common/geometry.ts';
import { hasTag, type Question, type Token } from '../../memory/query/question.ts';

export interface Region {
  label: string;
  /** As memory names it, in a top-down or a side view. */
  names: string[];
}

function getCompassIndex(token: Token): number {
  return COMPASS.findIndex((name) => hasTag(token, name.replace('-', '')));
}

function getDirection(index: number) {
  const angle = (index * Math.PI) / 4;
  return { x: Math.sin(angle), y: 0, z: -Math.cos(angle) };
}

/** `spread` adds that many octants on each side. */
function toRegion(token: Token, spread = 0): Region {
  const index = getCompassIndex(token);
  if (index < 0) return { label: 'centre', names: ['centre'] };
  const offsets = Array.from({ length: 2 * spread + 1 }, (_, offset) => offset - spread);
  const names = offsets.flatMap((offset) =>
    [undefined, 'side_view' as const].map((perspective) =>
      getRegion(getDirection(index + offset), { perspective }),
    ),
  );
  return { label: hasTag(token, 'side_view') ? token.text : COMPASS[index]!, names };
}

export function takeRegion(question: Question, token = question.find('region')![0]!): Region {
  const next = question.getNeighbour(token, 1);
  const isHalf = hasTag(next, 'half');
  question.use(token, ...(hasTag(next, 'half|area') ? [next!] : []));
  const region = toRegion(token, Number(isHalf));
  return isHalf ? { ...region, label: `${region.label} half` } : region;
}

/** Whether `to` lies towards the token's direction from `from`: along each axis that the direction has. */
export function isInDirection(token: Token, from = ORIGIN, to = ORIGIN): boolean {
  const direction = getDirection(getCompassIndex(token));
  return (['x', 'z'] as const).every(
    (axis) => Math.abs(direction[axis]) < 0.1 || (to[axis] - from[axis]) * direction[axis] > 0,
  );
}
