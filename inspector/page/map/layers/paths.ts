// The agent, its path and its teleports.
import type { Replay } from '../../../data/replay.ts';
import type { Teleport } from '../../../data/timeline.ts';
import { formatPoint } from '../../format.ts';
import { withOpacity } from '../../theme.ts';
import {
  drawMarker,
  FADED_OPACITY,
  getAgentPosition,
  getLastFrame,
  isOnSelectedFloor,
  type MapLayer,
  type MapMarker,
  type Scene,
  type Surface,
} from '../scene.ts';
import { traceCircle } from '../shapes.ts';

/** Of a path longer than this only the latest part is drawn bold, so that it stays readable. */
const LONG_PATH_FRAMES = 4000;
const BOLD_FRAMES = 600;

export const pathLayer: MapLayer = {
  draw(surface, scene) {
    const { ctx, palette } = surface;
    const { replay, frame, other, thumbnail } = scene;
    const markers = replay.teleports
      .filter((teleport) => teleport.frame <= frame)
      .flatMap((teleport) =>
        drawMarker(surface, scene, { position: teleport.to }, () => drawTeleport(surface, replay, teleport)),
      );
    ctx.save();
    ctx.lineJoin = ctx.lineCap = 'round';
    if (other) {
      ctx.setLineDash([1, 5]);
      drawPath(surface, { ...scene, replay: other, frame: getLastFrame(other) }, palette.second, 2.5);
      ctx.setLineDash([]);
    }
    drawPath(surface, scene, palette.accent, thumbnail ? 1.75 : 2.5);
    ctx.restore();
    drawAgent(surface, scene);
    return markers;
  },
  getLegend: ({ replay: { teleports }, other }) => ({
    path: 'path',
    compared: other && `episode ${other.start.episode}`,
    teleport:
      teleports.length > 0 && (teleports.every(({ isRespawn }) => isRespawn) ? 'sent back' : 'teleport'),
  }),
};

function drawPath(surface: Surface, scene: Scene, colour: string, width: number): void {
  const { ctx, palette, x, y } = surface;
  const { replay, frame, floors } = scene;
  const boldStartFrame = replay.frames.tick.length > LONG_PATH_FRAMES ? Math.max(frame - BOLD_FRAMES, 0) : 0;
  if (floors?.selected !== undefined) {
    tracePath(surface, { ...scene, floors: undefined }, 0, frame, 4);
    ctx.strokeStyle = withOpacity(colour, FADED_OPACITY);
    ctx.lineWidth = width;
    ctx.stroke();
  }
  tracePath(surface, scene, 0, boldStartFrame, 8);
  ctx.strokeStyle = withOpacity(colour, 0.7);
  ctx.lineWidth = 0.5;
  ctx.stroke();
  tracePath(surface, scene, boldStartFrame, frame, 4);
  ctx.strokeStyle = colour;
  ctx.lineWidth = width;
  ctx.stroke();

  const start = getAgentPosition(replay, 0);
  if (!isOnSelectedFloor(scene, start)) return;
  traceCircle(ctx, x(start.x), y(start.z), width + 1.5);
  ctx.fillStyle = palette.panel;
  ctx.fill();
  ctx.lineWidth = 2;
  ctx.stroke();
}

/** Omits teleports and other floors, and skips points within `minSpacing` pixels of the previous one. */
function tracePath({ ctx, x, y }: Surface, scene: Scene, from: number, to: number, minSpacing: number): void {
  const { frames, teleports } = scene.replay;
  const arrivalFrames = new Set(teleports.map(({ frame }) => frame));
  ctx.beginPath();
  let [lastX, lastY] = [Infinity, Infinity];
  let isConnected = false;
  for (let frame = from; frame <= to; frame++) {
    if (!isOnSelectedFloor(scene, { y: frames.y[frame]! })) {
      isConnected = false;
      continue;
    }
    isConnected &&= !arrivalFrames.has(frame);
    const [left, top] = [x(frames.x[frame]!), y(frames.z[frame]!)];
    const isLast = frame === to || arrivalFrames.has(frame + 1);
    if (isConnected && !isLast && Math.abs(left - lastX) + Math.abs(top - lastY) < minSpacing) continue;
    if (isConnected) ctx.lineTo(left, top);
    else ctx.moveTo(left, top);
    [lastX, lastY, isConnected] = [left, top, true];
  }
}

/** A dotted arc, which no walk looks like. */
function drawTeleport(
  { ctx, palette, x, y }: Surface,
  replay: Replay,
  { tick, frame, to, isRespawn }: Teleport,
): MapMarker {
  const from = getAgentPosition(replay, frame - 1);
  const [fromX, fromY, toX, toY] = [x(from.x), y(from.z), x(to.x), y(to.z)];
  ctx.beginPath();
  ctx.moveTo(fromX, fromY);
  ctx.quadraticCurveTo(
    (fromX + toX) / 2 + (toY - fromY) / 6,
    (fromY + toY) / 2 - (toX - fromX) / 6,
    toX,
    toY,
  );
  ctx.strokeStyle = palette.muted;
  ctx.lineWidth = 1.25;
  ctx.setLineDash([2, 4]);
  ctx.stroke();
  ctx.setLineDash([]);
  traceCircle(ctx, toX, toY, 7);
  ctx.stroke();
  return {
    x: toX,
    y: toY,
    radius: 7,
    colour: palette.muted,
    name: isRespawn ? 'sent back' : 'teleported',
    rank: 8,
    details: [`From ${formatPoint(from)}, at tick ${tick}`],
    event: { tick, kind: 'teleported' },
  };
}

function drawAgent({ ctx, palette, x, y }: Surface, scene: Scene): void {
  const { replay, frame, target, thumbnail } = scene;
  const position = getAgentPosition(replay, frame);
  ctx.save();
  if (!isOnSelectedFloor(scene, position)) ctx.globalAlpha = 2 * FADED_OPACITY;
  if (target) {
    ctx.strokeStyle = palette.text;
    ctx.lineWidth = 1.25;
    traceCircle(ctx, x(target.x), y(target.z), 5);
    ctx.stroke();
    ctx.setLineDash([4, 4]);
    ctx.beginPath();
    ctx.moveTo(x(position.x), y(position.z));
    ctx.lineTo(x(target.x), y(target.z));
    ctx.stroke();
    ctx.setLineDash([]);
  }
  traceCircle(ctx, x(position.x), y(position.z), thumbnail ? 3.5 : 7);
  ctx.fillStyle = palette.accent;
  ctx.fill();
  ctx.strokeStyle = '#fff';
  ctx.lineWidth = thumbnail ? 1.5 : 2.5;
  ctx.stroke();
  ctx.restore();
}
