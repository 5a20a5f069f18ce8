// The ground: never seen, seen in earlier episodes, seen in this one, and in view now.
import { withOpacity } from '../../theme.ts';
import { getAgentPosition, type MapLayer, type Scene, type Surface } from '../scene.ts';
import { traceCircle } from '../shapes.ts';

/** Explored ground is drawn at this lower resolution and scaled up, which is fast and softens its edge. */
const DOWNSAMPLE_FACTOR = 5;
const HATCH_SPACING = 9;

export const groundLayer: MapLayer = {
  draw(surface, scene) {
    drawGround(surface, scene);
    return [];
  },
  getLegend: ({ known }) => ({ new: 'seen this time', old: known && 'seen before', fog: 'unexplored' }),
};

function drawGround(surface: Surface, scene: Scene): void {
  const { ctx, palette, width, height, x, y } = surface;
  const { bounds } = scene.replay.start;
  const [left, top] = bounds ? [Math.round(x(bounds.min.x)), Math.round(y(bounds.min.z))] : [0, 0];
  const [right, bottom] = bounds
    ? [Math.round(x(bounds.max.x)), Math.round(y(bounds.max.z))]
    : [width, height];
  const box = [left, top, right - left, bottom - top] as const;
  ctx.save();
  ctx.beginPath();
  ctx.rect(...box);
  ctx.clip();
  ctx.fillStyle = createHatchPattern(surface);
  ctx.fillRect(0, 0, width, height);
  const seen = renderExploredGround(surface, scene);
  ctx.drawImage(seen, 0, 0, seen.width * DOWNSAMPLE_FACTOR, seen.height * DOWNSAMPLE_FACTOR);
  if (!scene.thumbnail) {
    drawGrid(surface);
    drawViewRadius(surface, scene);
  }
  ctx.strokeStyle = palette.line;
  ctx.lineWidth = 2;
  ctx.strokeRect(...box);
  ctx.restore();
}

const createOffscreenContext = () => document.createElement('canvas').getContext('2d')!;
const [tile, sharp, soft] = [createOffscreenContext(), createOffscreenContext(), createOffscreenContext()];

function createHatchPattern({ ctx, palette }: Surface): CanvasPattern {
  tile.canvas.width = tile.canvas.height = HATCH_SPACING;
  tile.fillStyle = palette.fog;
  tile.fillRect(0, 0, HATCH_SPACING, HATCH_SPACING);
  tile.strokeStyle = palette.hatch;
  tile.moveTo(0, HATCH_SPACING);
  tile.lineTo(HATCH_SPACING, 0);
  tile.stroke();
  return ctx.createPattern(tile.canvas, 'repeat')!;
}

function renderExploredGround(
  { width, height, scale, palette, x, y }: Surface,
  scene: Scene,
): HTMLCanvasElement {
  const { known, replay, frame, floors } = scene;
  sharp.canvas.width = soft.canvas.width = Math.ceil(width / DOWNSAMPLE_FACTOR);
  sharp.canvas.height = soft.canvas.height = Math.ceil(height / DOWNSAMPLE_FACTOR);
  sharp.scale(1 / DOWNSAMPLE_FACTOR, 1 / DOWNSAMPLE_FACTOR);

  sharp.fillStyle = palette['ground-old'];
  for (const key of known?.explored ?? []) {
    const { cell } = known!;
    const [column = 0, row = 0, layer = 0] = key.split(',').map(Number);
    // As in memory, a view from one layer also covers the layers next to it.
    if (floors?.selected !== undefined && Math.abs(Math.round(floors.selected / cell) - layer) > 1) continue;
    traceCircle(
      sharp,
      x((column + 0.5) * cell),
      y((row + 0.5) * cell),
      cell * scale * 0.8 + DOWNSAMPLE_FACTOR / 2,
    );
    sharp.fill();
  }
  sharp.fillStyle = palette['ground-new'];
  const painted = new Set<string>();
  const steps = replay.viewpoints.length > 1000 ? 1.5 : 8;
  for (const frameIndex of [frame, ...replay.viewpoints]) {
    const view = getViewRadius(scene, frameIndex);
    if (frameIndex > frame || !view) continue;
    const from = getAgentPosition(replay, frameIndex);
    const key = `${Math.round((from.x / view) * steps)},${Math.round((from.z / view) * steps)},${view.toPrecision(2)}`;
    if (painted.has(key)) continue;
    if (frameIndex < frame) painted.add(key);
    traceCircle(sharp, x(from.x), y(from.z), view * scale);
    sharp.fill();
  }

  soft.filter = 'blur(1px)';
  soft.drawImage(sharp.canvas, 0, 0);
  return soft.canvas;
}

/** The view is a sphere, so it covers less of a floor that the agent is above or below. */
function getViewRadius({ replay: { frames }, floors }: Scene, frame: number): number {
  const heightDifference = floors?.selected === undefined ? 0 : (frames.y[frame] ?? 0) - floors.selected;
  return Math.sqrt(Math.max((frames.view[frame] ?? 0) ** 2 - heightDifference ** 2, 0));
}

function drawGrid({ ctx, palette, width, height, scale, x, y }: Surface): void {
  const step = computeGridStep(scale) * scale;
  ctx.fillStyle = withOpacity(palette.text, 0.04);
  for (let left = x(0) % step; left < width; left += step) ctx.fillRect(Math.round(left), 0, 1, height);
  for (let top = y(0) % step; top < height; top += step) ctx.fillRect(0, Math.round(top), width, 1);
}

/** A round number of units that spans at least 50 pixels. */
export function computeGridStep(scale: number): number {
  const power = 10 ** Math.floor(Math.log10(50 / scale));
  return power * ([1, 2, 5].find((factor) => factor * power * scale >= 50) ?? 10);
}

function drawViewRadius({ ctx, palette, scale, x, y }: Surface, scene: Scene): void {
  const position = getAgentPosition(scene.replay, scene.frame);
  const radius = getViewRadius(scene, scene.frame) * scale;
  if (radius <= 0) return;
  const glow = ctx.createRadialGradient(
    x(position.x),
    y(position.z),
    0,
    x(position.x),
    y(position.z),
    radius,
  );
  glow.addColorStop(0, withOpacity(palette.accent, 0.36));
  glow.addColorStop(1, withOpacity(palette.accent, 0.1));
  traceCircle(ctx, x(position.x), y(position.z), radius);
  ctx.fillStyle = glow;
  ctx.fill();
  ctx.strokeStyle = withOpacity(palette.accent, 0.7);
  ctx.stroke();
}
