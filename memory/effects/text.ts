import { formatPosition, getDirection, ORIGIN, round, BoundingBox } from '../../common/geometry.ts';
import { plural, rankBy } from '../../common/lists.ts';
import { toWorldFrame } from '../digest/control/body.ts';
import type { Fact } from '../query/fact-source.ts';
import type { EffectKnowledge, Touch, TypeKnowledge } from './knowledge.ts';
import { buildInputModel, getMedian, isHarmful } from './model.ts';

const CAMERA_DIRECTIONS: Record<string, string> = {
  north: 'forward',
  east: 'right',
  south: 'back',
  west: 'left',
};
/** Fewer appearances may be objects that came into view. */
export const MIN_SPAWNS = 3;
const USUAL_SHARE = 0.6;
const MIN_SPEED_FRACTION = 0.9;

export function describeInputs(knowledge: EffectKnowledge): Fact[] {
  const { moves, speed: typicalSpeed, jump, gravity, idleInputs } = buildInputModel(knowledge);
  const facts = moves.map(({ input, x, z, speed }): Fact => {
    const compass = getDirection(ORIGIN, { x, y: 0, z }, knowledge.is_side_view ? 'side_view' : undefined);
    const direction = knowledge.has_camera
      ? compass.replaceAll(/\w+/g, (word) => CAMERA_DIRECTIONS[word]!)
      : compass;
    const rate = round(speed * knowledge.ticks_per_second, 1);
    // A slower sample may have been cut short by a wall.
    const isMeasured = speed >= MIN_SPEED_FRACTION * typicalSpeed;
    return {
      subject: input,
      text: `${input} moves me ${direction}${isMeasured ? ` at ${rate} a second` : ''}.`,
    };
  });
  if (jump) {
    const height = round(jump.speed ** 2 / (2 * gravity.rising), 1);
    const inAir = jump.airSpeed > 0 ? ', and again in the air' : '';
    facts.push({ subject: jump.input, text: `${jump.input} jumps ${height} high${inAir}.` });
  }
  return [...facts, ...idleInputs.map((input) => ({ subject: input, text: `${input} does not move me.` }))];
}

export function describeContacts({ types, is_side_view: isSideView }: EffectKnowledge): Fact[] {
  return types.flatMap((knowledge) => {
    const { type, touches } = knowledge;
    const text = [describeTouches(knowledge), describeSpawns(knowledge, isSideView)]
      .filter(Boolean)
      .join(' ');
    const { episode, tick } = touches.findLast(({ results }) => results.length > 0) ?? touches.at(-1) ?? {};
    return text ? { subject: type, text, episode, tick } : [];
  });
}

function describeTouches({ type, touches }: TypeKnowledge): string | undefined {
  if (touches.length === 0) return undefined;
  const select = (result: Touch['results'][number]) =>
    touches.filter(({ results }) => results.includes(result));
  const describeShare = (selected: Touch[], effect: string) => {
    if (selected.length === 0) return [];
    const [sameSide = []] = rankBy(
      [...Map.groupBy(selected, ({ side }) => side).values()],
      ({ length }) => length,
    );
    const { side } = sameSide[0]!;
    const others = touches.filter((touch) => !selected.includes(touch));
    // A side is named if it is usual for this result, and unusual for the others.
    const isDecisive =
      selected.length > 1 &&
      others.length > 0 &&
      sameSide.length >= USUAL_SHARE * selected.length &&
      others.filter((touch) => touch.side !== side).length >= USUAL_SHARE * others.length;
    return `${effect}${isDecisive ? ` from ${side}` : ''} (${selected.length} of ${touches.length})`;
  };
  const [rewarded, hurt] = [select('reward'), select('damage')];
  const effects = [
    describeShare(select('death'), 'kills me'),
    describeShare(hurt, `costs ${getMedian(hurt.map(({ damage }) => round(damage)))} health`),
    describeShare(rewarded, `scores ${getMedian(rewarded.map(({ reward }) => round(reward)))}`),
    describeShare(
      select('pickup').filter(({ results }) => results.length === 1),
      'makes it vanish',
    ),
    describeShare(select('win'), 'wins'),
    describeShare(select('menu'), 'opens a menu'),
  ].flat();
  if (effects.length === 0) return `Touching ${type} did nothing (${plural(touches.length, 'time')}).`;
  const harmRange = Math.max(...touches.filter(isHarmful).map(({ distance }) => distance));
  return `Touching ${type} ${effects.join(', ')}${harmRange > 0 ? `, from up to ${round(harmRange, 1)} away` : ''}.`;
}

function describeSpawns({ type, spawns }: TypeKnowledge, isSideView: boolean): string | undefined {
  if (spawns.length < MIN_SPAWNS) return undefined;
  const extent = new BoundingBox();
  for (const point of spawns) extent.add(toWorldFrame(point, isSideView));
  const [min, max] = extent.listCorners();
  return `New ones of ${type} appear between ${formatPosition(min!)} and ${formatPosition(max!)}.`;
}
