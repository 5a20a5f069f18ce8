// The remembered maneuvers, each from its start to its end or its target.
import { plural } from '../../../../common/lists.ts';
import type { KnownRoute } from '../../../data/routes.ts';
import { formatPoint } from '../../format.ts';
import { drawMarker, findArea, type MapLayer, type MapMarker, type Surface } from '../scene.ts';
import { traceCircle } from '../shapes.ts';

const STYLES = {
  succeeded: { colour: 'route', dash: [], legend: 'known route' },
  failed: { colour: 'partial', dash: [3, 3], legend: 'route that failed' },
  lost: { colour: 'failure', dash: [3, 3], legend: 'fatal route' },
} as const;
/** How far a jump's control point is above its higher end, as a fraction of its width. */
const ARC_RISE = 0.35;

export const routeLayer: MapLayer = {
  draw: (surface, scene) =>
    (findArea(scene)?.routes ?? []).flatMap((route) =>
      drawMarker(surface, scene, { position: route.from }, () =>
        drawRoute(surface, route, scene.replay.isSideView),
      ),
    ),
  getLegend({ known }) {
    const statuses = new Set(known?.areas.flatMap(({ routes }) => routes.map(({ status }) => status)));
    return Object.fromEntries(Array.from(statuses, (status) => [`route-${status}`, STYLES[status].legend]));
  },
};

function drawRoute({ ctx, palette, x, y }: Surface, route: KnownRoute, isSideView: boolean): MapMarker {
  const { pattern, from, to, status, count, lossCount, episode, tick } = route;
  const colour = palette[STYLES[status].colour];
  const [startX, startY, endX, endY] = [x(from.x), y(from.z), x(to.x), y(to.z)];
  const controlY =
    isSideView && pattern !== 'walk'
      ? Math.min(startY, endY) - ARC_RISE * Math.abs(endX - startX)
      : (startY + endY) / 2;
  ctx.beginPath();
  ctx.moveTo(startX, startY);
  ctx.quadraticCurveTo((startX + endX) / 2, controlY, endX, endY);
  ctx.strokeStyle = ctx.fillStyle = colour;
  ctx.lineWidth = 2;
  ctx.setLineDash([...STYLES[status].dash]);
  ctx.stroke();
  ctx.setLineDash([]);
  traceCircle(ctx, endX, endY, 2.5);
  ctx.fill();
  return {
    x: (startX + endX) / 2,
    y: (startY + endY + 2 * controlY) / 4,
    radius: 5,
    colour,
    name: pattern,
    value: status,
    rank: 0,
    details: [
      `From ${formatPoint(from)} ${status === 'succeeded' ? 'to' : 'towards'} ${formatPoint(to)}`,
      `Tried ${plural(count, 'time')}${lossCount > 0 ? `, ${lossCount} fatal` : ''}; last in episode ${episode}, tick ${tick}`,
    ],
  };
}
