// The remembered routes of the movers that patrol.
import type { Mover } from '../../../../memory/spatial/schemas.ts';
import { describeMover } from '../../format.ts';
import { drawMarker, type MapLayer, type MapMarker, type Surface } from '../scene.ts';
import { traceCircle } from '../shapes.ts';

export const patrolLayer: MapLayer = {
  draw: (surface, scene) =>
    (scene.known?.movers ?? []).flatMap((mover) =>
      mover.routes.flatMap((route) =>
        drawMarker(surface, scene, { position: route.waypoints[0]!, item: mover }, () =>
          drawRoute(surface, mover, route),
        ),
      ),
    ),
  getLegend: ({ known }) => ({
    patrol: known?.movers.some(({ routes }) => routes.length > 0) && 'patrol route',
  }),
};

function drawRoute({ ctx, palette, x, y }: Surface, mover: Mover, route: Mover['routes'][number]): MapMarker {
  const colour = palette[mover.kind];
  const points = route.waypoints.map((waypoint) => ({ x: x(waypoint.x), y: y(waypoint.z) }));
  ctx.beginPath();
  for (const point of points) ctx.lineTo(point.x, point.y);
  ctx.strokeStyle = colour;
  ctx.lineWidth = 4;
  ctx.setLineDash([6, 3]);
  ctx.stroke();
  ctx.setLineDash([]);
  ctx.fillStyle = colour;
  for (const point of points) {
    traceCircle(ctx, point.x, point.y, 3.5);
    ctx.fill();
  }
  const [first, second = first] = points;
  return {
    x: (first!.x + second!.x) / 2,
    y: (first!.y + second!.y) / 2,
    radius: 8,
    colour,
    name: mover.type,
    value: 'patrols',
    rank: 5,
    details: [describeMover(mover), `Last seen on this route in episode ${route.last_seen}`],
  };
}
