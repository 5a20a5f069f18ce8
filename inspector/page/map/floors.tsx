// The floors of a 3D game, inferred from where the agent walked level and where objects stand.
import { useMemo } from 'preact/hooks';
import { rankBy } from '../../../common/lists.ts';
import type { Beliefs } from '../../data/beliefs.ts';
import type { Replay } from '../../data/replay.ts';
import { SegmentedControl } from '../components/common.tsx';
import { formatNumber } from '../format.ts';
import { useSession } from '../session.ts';

export interface Floors {
  /** In ascending order. */
  heights: number[];
  /** Undefined shows all floors. */
  selected: number | undefined;
  findNearest: (height: number) => number;
}

const MAX_FLOORS = 8;
/** In metres, Godot's unit in 3D. */
const MIN_FLOOR_SPACING = 2.5;
/** As a fraction of the map's scale. The top of a jump is shorter. */
const MIN_LEVEL_DISTANCE = 0.2;

function findFloorHeights({ frames, objects, scale }: Replay, known: Beliefs['map']): number[] {
  const roundHeight = (height: number) => Math.round(height * 10) / 10 + 0;
  const levelDistances = new Map<number, number>();
  frames.y.forEach((y, frame) => {
    if (y !== frames.y[frame - 1]) return;
    const step = Math.hypot(frames.x[frame]! - frames.x[frame - 1]!, frames.z[frame]! - frames.z[frame - 1]!);
    levelDistances.set(roundHeight(y), (levelDistances.get(roundHeight(y)) ?? 0) + step);
  });
  const walkedHeights = rankBy([...levelDistances], ([, length]) => length)
    .filter(([, length]) => length >= scale * MIN_LEVEL_DISTANCE)
    .map(([height]) => height);
  const levelObjects = Map.groupBy(objects, ({ name }) => name)
    .values()
    .filter(([first, ...rest]) => rest.every(({ y }) => y === first!.y))
    .map(([first]) => first!);
  const objectHeights = [
    ...(known?.places ?? []).map(({ kind, position }) => ({ kind, y: position.y })),
    ...levelObjects,
  ]
    .filter(({ kind }) => kind !== 'obstacle')
    .map(({ y }) => roundHeight(y));

  const candidates = new Set([...walkedHeights, ...objectHeights]);
  for (let spacing = MIN_FLOOR_SPACING; ; spacing *= 2) {
    const heights: number[] = [];
    for (const candidate of candidates)
      if (heights.every((height) => Math.abs(height - candidate) >= spacing)) heights.push(candidate);
    if (heights.length <= MAX_FLOORS) return heights.sort((a, b) => a - b);
  }
}

/** Undefined if there is one floor. */
export function useFloors(replay: Replay | undefined, known: Beliefs['map']): Floors | undefined {
  const { floor } = useSession().route;
  const heights = useMemo(() => (replay ? findFloorHeights(replay, known) : []), [replay, known]);
  return useMemo(() => {
    if (heights.length < 2) return undefined;
    const findNearest = (y: number) =>
      heights.reduce((nearest, height) => (Math.abs(height - y) < Math.abs(nearest - y) ? height : nearest));
    return { heights, findNearest, selected: floor === undefined ? undefined : findNearest(floor) };
  }, [heights, floor]);
}

export function FloorSelector({ floors }: { floors: Floors | undefined }) {
  const { change } = useSession();
  if (!floors) return null;
  const options = floors.heights.map((value) => ({ value, text: `y ${formatNumber(value)}` }));
  return (
    <SegmentedControl
      label="Floor"
      options={[{ value: undefined, text: 'All floors' }, ...options]}
      value={floors.selected}
      onChange={(floor) => change({ floor })}
    />
  );
}
