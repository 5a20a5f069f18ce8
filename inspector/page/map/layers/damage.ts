import type { Hit } from '../../../../memory/digest/damage.ts';
import { formatNumber } from '../../format.ts';
import { drawMarker, type MapLayer, type MapMarker, type Scene, type Surface } from '../scene.ts';
import { drawCross, traceCircle, tracePolygon } from '../shapes.ts';

export const damageLayer: MapLayer = {
  draw(surface, scene) {
    const currentTick = scene.replay.frames.tick[scene.frame] ?? 0;
    return scene.replay.hits
      .filter(({ tick }) => tick <= currentTick)
      .flatMap((hit) => drawMarker(surface, scene, hit, () => drawHit(surface, scene, hit, currentTick)));
  },
  getLegend: ({ replay: { hits } }) => ({ hurt: hits.length > 0 && 'damage' }),
};

function drawHit(
  { ctx, palette, ...projection }: Surface,
  { thumbnail }: Scene,
  hit: Hit,
  currentTick: number,
): MapMarker {
  const { position, amount, source, tick, lastTick, fatal, knockoutTick = Infinity } = hit;
  const name =
    fatal && lastTick <= currentTick ? 'died' : knockoutTick <= currentTick ? 'knocked out' : 'hurt';
  const [x, y, colour] = [projection.x(position.x), projection.y(position.z), palette.failure];
  const radius = (name === 'hurt' ? 8 : 11) * (thumbnail ? 0.6 : 1);
  if (name === 'hurt')
    tracePolygon(
      ctx,
      x,
      y,
      Array.from({ length: 16 }, (_, corner) => radius * (corner % 2 ? 0.55 : 1)),
    );
  else traceCircle(ctx, x, y, radius);
  ctx.fillStyle = colour;
  ctx.fill();
  if (name !== 'hurt') drawCross(ctx, x, y, radius * 0.4, '#fff');
  return {
    x,
    y,
    radius,
    colour,
    name,
    value: amount > 0 ? `−${formatNumber(amount)}` : undefined,
    rank: 9,
    details: [`Lost ${formatNumber(amount)} health to ${source ?? 'something unseen'} at tick ${tick}`],
    event: { tick, kind: fatal ? 'died' : 'hurt' },
  };
}
