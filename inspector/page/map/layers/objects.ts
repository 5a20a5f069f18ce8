// The objects that the agent saw in this episode.
import type { Appearance } from '../../../data/replay.ts';
import { formatPoint } from '../../format.ts';
import { withOpacity } from '../../theme.ts';
import {
  drawMarker,
  getKnownObjects,
  type MapLayer,
  type MapMarker,
  type Scene,
  type Surface,
} from '../scene.ts';
import { drawGlyph, traceCircle } from '../shapes.ts';
import { KIND_RANK } from './places.ts';

export const objectLayer: MapLayer = {
  draw: (surface, scene) =>
    applyLearnedKinds(getKnownObjects(scene.replay, scene.frame), scene).flatMap((object) =>
      drawMarker(surface, scene, { position: object, item: object }, () =>
        drawObject(surface, scene, object),
      ),
    ),
  getLegend(scene) {
    const objects = applyLearnedKinds(scene.replay.objects, scene);
    const kinds = new Set<string>([...objects, ...(scene.known?.places ?? [])].map(({ kind }) => kind));
    return Object.fromEntries(Object.keys(KIND_RANK).map((kind) => [kind, kinds.has(kind) && kind]));
  },
};

function applyLearnedKinds<Item extends Appearance>(objects: Item[], { known }: Scene): Item[] {
  const kinds = new Map(known?.learnedKinds);
  return objects.map((object) =>
    object.kind === 'other' ? { ...object, kind: kinds.get(object.type) ?? object.kind } : object,
  );
}

function drawObject(
  { ctx, palette, scale, ...projection }: Surface,
  { thumbnail }: Scene,
  object: Appearance & { inView: boolean },
): MapMarker {
  const { name, type, kind, inView } = object;
  const [x, y, colour] = [projection.x(object.x), projection.y(object.z), palette[kind]];
  const size = (kind === 'resource' ? 3 : 5) * (projection.width < 420 ? 0.65 : 1);
  const radius = Math.max(object.radius * scale, size);
  if (kind === 'obstacle' || kind === 'hazard') {
    traceCircle(ctx, x, y, radius);
    ctx.fillStyle = withOpacity(colour, kind === 'hazard' ? 0.2 : inView ? 1 : 0.5);
    ctx.fill();
  }
  if (kind !== 'obstacle')
    drawGlyph(ctx, kind, x, y, size + Number(inView), withOpacity(colour, inView ? 1 : 0.8));
  if (inView && kind !== 'obstacle' && !thumbnail) {
    ctx.strokeStyle = palette.text;
    ctx.lineWidth = 1;
    ctx.stroke();
  }
  const details = [
    `${name}, ${kind}, at ${formatPoint(object)}`,
    inView ? 'In view now' : 'Last seen here in this episode',
  ];
  return { x, y, radius, colour, name: type, rank: KIND_RANK[kind] / 4, details };
}
