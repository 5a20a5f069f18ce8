// The places that the agent remembers.
import { plural, rankBy } from '../../../../common/lists.ts';
import type { ObjectKind } from '../../../../protocol/world.ts';
import type { KnownPlace } from '../../../data/routes.ts';
import { describeUnreached, formatNumber, formatPercent, formatPoint } from '../../format.ts';
import { withOpacity } from '../../theme.ts';
import { drawMarker, type MapLayer, type MapMarker, type Surface } from '../scene.ts';
import { drawCross, drawGlyph, traceCircle } from '../shapes.ts';

export const KIND_RANK: Record<ObjectKind, number> = {
  agent: 4,
  resource: 3,
  station: 3,
  hazard: 2,
  other: 1,
  obstacle: 0,
};

export const placeLayer: MapLayer = {
  draw: (surface, scene) =>
    rankBy(scene.known?.places ?? [], ({ kind }) => -KIND_RANK[kind]).flatMap((place) =>
      drawMarker(surface, scene, { position: place.position, item: place }, () => drawPlace(surface, place)),
    ),
  getLegend: ({ known: { places = [] } = {} }) => ({
    belief: places.length > 0 && 'remembered',
    unreached: places.some(describeUnreached) && 'not reached',
  }),
};

/** The ring's arc length and the fill's opacity show the confidence. */
function drawPlace({ ctx, palette, scale, ...projection }: Surface, place: KnownPlace): MapMarker {
  const { type, kind, position, confidence, count, episodes_seen: seen, visits, damage, deaths } = place;
  const unreachedText = describeUnreached(place);
  const [x, y, colour] = [projection.x(position.x), projection.y(position.z), palette[kind]];
  const isObstacle = kind === 'obstacle';
  const radius = isObstacle
    ? Math.max(place.radius * scale, 2)
    : Math.max(place.radius * scale + 3, Math.min(projection.width / 50, 11));
  traceCircle(ctx, x, y, radius);
  ctx.fillStyle = withOpacity(colour, isObstacle ? 0.4 * confidence : 0.04 + 0.2 * confidence);
  ctx.fill();
  if (!isObstacle) {
    ctx.lineWidth = 1;
    ctx.strokeStyle = withOpacity(colour, 0.25);
    ctx.stroke();
    ctx.beginPath();
    ctx.arc(x, y, radius, -Math.PI / 2, (2 * confidence - 0.5) * Math.PI);
    ctx.lineWidth = 2;
    ctx.strokeStyle = withOpacity(colour, 0.3 + 0.7 * confidence);
    ctx.stroke();
    if (kind !== 'resource')
      drawGlyph(ctx, kind, x, y, radius > 9 ? 4.5 : 3, withOpacity(colour, 0.2 + 0.5 * confidence));
  }
  if (unreachedText) drawCross(ctx, x + radius * 0.9, y - radius * 0.9, 3.5, palette.partial);
  const details = [
    `Remembered ${kind}${count > 1 ? `, ${count} of them` : ''}, at ${formatPoint(position)}`,
    `Seen in ${seen} of ${plural(visits, 'visit')}, last in episode ${place.last_seen}`,
    ...(damage > 0 || deaths > 0
      ? [`Cost ${formatNumber(damage)} health and ${plural(deaths, 'death')}`]
      : []),
    ...(unreachedText ? [unreachedText] : []),
  ];
  const rank = isObstacle ? 0 : KIND_RANK[kind] + confidence;
  return { x, y, radius, colour, name: place.name || type, value: formatPercent(confidence), rank, details };
}
