// Lays out and draws a chart's lines, which uPlot would draw on top of each other where they are equal.
import type uPlot from 'uplot';
import type { Outcome } from '../../../memory/episodic/schemas.ts';
import { withOpacity, type Palette } from '../theme.ts';

export interface ChartPoint {
  episode: number;
  value: number;
  outcome?: Outcome;
  /** The interval's bounds. */
  low?: number;
  high?: number;
  /** For the tooltip. */
  text: string;
  href?: string;
}

export interface Line {
  label: string;
  /** Selects its colour and, once the colours repeat, its dash pattern. */
  styleIndex: number;
  points: ChartPoint[];
}

/** In CSS pixels from the chart's top left corner. */
export interface PlottedPoint extends ChartPoint {
  line: Line;
  x: number;
  y: number;
}

const DASH_PATTERNS = [[], [7, 4], [2, 4]];
/** The offset, in pixels, between points that would coincide. */
const DODGE = { x: 10, y: 3 };
/** Below this many pixels for each episode, points are drawn small. */
const DENSE_SPACING = 8;

export function getLineStyle({ styleIndex }: Line, { series }: Palette) {
  return {
    colour: series[styleIndex % series.length]!,
    dash: DASH_PATTERNS[Math.floor(styleIndex / series.length) % DASH_PATTERNS.length]!,
  };
}

const getEpisodeSpacing = (plot: uPlot) => plot.valToPos(1, 'x') - plot.valToPos(0, 'x');

export function layOutPoints(plot: uPlot, lines: Line[]): PlottedPoint[] {
  const getPosition = (value: number, axis: string) => plot.valToPos(value, axis, true) / devicePixelRatio;
  const points = lines.flatMap((line) =>
    line.points.map((point) => ({
      ...point,
      line,
      x: getPosition(point.episode, 'x'),
      y: getPosition(point.value, 'y'),
    })),
  );
  for (const column of Map.groupBy(points, ({ episode }) => episode).values()) {
    const clusters: PlottedPoint[][] = [];
    for (const point of column.sort((a, b) => a.y - b.y)) {
      if (point.y - (clusters.at(-1)?.at(-1)?.y ?? -Infinity) < DODGE.x) clusters.at(-1)!.push(point);
      else clusters.push([point]);
    }
    for (const cluster of clusters) dodgePoints(cluster, getEpisodeSpacing(plot));
  }
  return points;
}

/** Nearby points move apart sideways. Only equal ones also move vertically, so that their lines run in parallel. */
function dodgePoints(cluster: PlottedPoint[], episodeSpacing: number): void {
  const getOffset = (point: PlottedPoint, group: PlottedPoint[]) =>
    group.indexOf(point) - (group.length - 1) / 2;
  const step = Math.min(DODGE.x, (0.6 * episodeSpacing) / cluster.length);
  cluster.sort((a, b) => a.line.styleIndex - b.line.styleIndex);
  for (const point of cluster) {
    point.x += step * getOffset(point, cluster);
    const equalPoints = cluster.filter(({ value }) => value === point.value);
    point.y += DODGE.y * getOffset(point, equalPoints);
  }
}

export function drawLines(plot: uPlot, points: PlottedPoint[], palette: Palette): void {
  const { ctx } = plot;
  const isDense = getEpisodeSpacing(plot) < DENSE_SPACING;
  const pointsByLine = Map.groupBy(points, ({ line }) => line);
  ctx.save();
  ctx.scale(devicePixelRatio, devicePixelRatio);
  for (const [line, linePoints] of pointsByLine) {
    const { colour, dash } = getLineStyle(line, palette);
    ctx.beginPath();
    // An interrupted episode's score is no result, so the line bypasses it.
    for (const { x, y, outcome } of linePoints) if (outcome !== 'interrupted') ctx.lineTo(x, y);
    ctx.setLineDash(dash);
    ctx.strokeStyle = withOpacity(colour, isDense ? 0.45 : 1);
    ctx.lineWidth = isDense ? 1 : 2;
    ctx.stroke();
  }
  ctx.setLineDash([]);
  ctx.strokeStyle = palette.panel;
  ctx.lineWidth = 1.25;
  for (const point of points) {
    const { line, outcome } = point;
    traceMarker(ctx, point, isDense ? 2 : outcome ? 5 : 4);
    ctx.fillStyle =
      outcome && pointsByLine.size === 1 ? palette[outcome] : getLineStyle(line, palette).colour;
    ctx.fill();
    if (!isDense) ctx.stroke();
  }
  ctx.restore();
}

/** Each outcome has its own shape. */
function traceMarker(ctx: CanvasRenderingContext2D, { x, y, outcome }: PlottedPoint, radius: number): void {
  const cornerCount = outcome === 'failure' ? 3 : outcome === 'partial' ? 4 : 0;
  ctx.beginPath();
  for (let corner = 0; corner < cornerCount; corner++) {
    const angle = (corner / cornerCount) * 2 * Math.PI;
    ctx.lineTo(x + Math.sin(angle) * radius * 1.35, y + Math.cos(angle) * radius * 1.35);
  }
  if (outcome === 'interrupted') ctx.rect(x - radius, y - radius, 2 * radius, 2 * radius);
  else if (cornerCount === 0) ctx.arc(x, y, radius, 0, 2 * Math.PI);
  ctx.closePath();
}
