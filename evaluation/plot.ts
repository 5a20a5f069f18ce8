import { round } from '../common/geometry.ts';
import { ARENA_SCORE_RANGE, type Curve, type ScoreRange } from './curves.ts';
import { CHANGE_EPISODE, type World } from './jobs.ts';
import { getVariantLabel } from './variant-label.ts';

const PANEL = { width: 330, height: 260, left: 48, top: 44, gap: 40 };
const LEGEND_ROW = 20;
/** Okabe and Ito's palette, which colour-blind readers can tell apart. */
const COLOURS = ['#777777', '#e69f00', '#009e73', '#0072b2', '#cc79a7', '#d55e00', '#56b4e9', '#000000'];
const TITLES: Record<World, string> = {
  stable: 'Stable world',
  changed: `World changed at episode ${CHANGE_EPISODE}`,
  new: 'A new map each episode',
};

function drawText(x: number, y: number, content: string | number, attributes = ''): string {
  const escaped = String(content).replace(/[<>&\p{Cc}]/gu, (char) =>
    char < ' ' ? ' ' : `&#${char.charCodeAt(0)};`,
  );
  return `<text x="${x}" y="${y}" ${attributes}>${escaped}</text>`;
}

/** Score by episode, one panel for each world, with 95% intervals as bands. */
export function plotCurves(curves: readonly Curve[], range = ARENA_SCORE_RANGE): string {
  const axisRange = range.every(Number.isFinite) ? range : fitAxisRange(curves);
  const labels = [...new Set(curves.map((curve) => getVariantLabel(curve, curves)))];
  const getColour = (label: string) => COLOURS[labels.indexOf(label) % COLOURS.length]!;
  const worlds = [...Map.groupBy(curves, ({ world }) => world)];
  const right = PANEL.left + worlds.length * (PANEL.width + PANEL.gap);
  const width = right + 40 + 7.5 * Math.max(...labels.map(({ length }) => length));
  const height = Math.max(PANEL.height, labels.length * LEGEND_ROW) + PANEL.top + 50;

  const panels = worlds.map(([world, group], index) => {
    const lines = group.map((curve) =>
      drawCurve(curve, axisRange, getColour(getVariantLabel(curve, curves))),
    );
    const offset = `translate(${PANEL.left + index * (PANEL.width + PANEL.gap)} ${PANEL.top})`;
    return `<g transform="${offset}">${drawAxes(TITLES[world], group[0]!.scores.length, axisRange)}${lines.join('')}</g>`;
  });
  const legend = labels.map((label, index) => {
    const y = PANEL.top + index * LEGEND_ROW;
    return `<path d="M${right - 16} ${y}h20" stroke="${getColour(label)}" stroke-width="3"/>${drawText(right + 10, y + 4, label)}`;
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="12" role="img">`,
    '<title>Mean score by episode, with 95% intervals</title>',
    '<rect width="100%" height="100%" fill="white"/>',
    drawText(
      -PANEL.top - PANEL.height / 2,
      14,
      'Mean score, with 95% band',
      'transform="rotate(-90)" text-anchor="middle"',
    ),
    ...panels,
    ...legend,
    '</svg>\n',
  ].join('\n');
}

const getX = (index: number, episodes: number) => round((PANEL.width * (index + 0.5)) / episodes, 1);
const getY = (score: number, [min, max]: ScoreRange) =>
  round((PANEL.height * (max - score)) / (max - min), 1);

/** Four equal steps of a round size that cover zero and every interval. */
function fitAxisRange(curves: readonly Curve[]): ScoreRange {
  const points = curves.flatMap(({ scores }) => scores);
  const low = points.reduce((min, point) => Math.min(min, point.low), 0);
  const high = points.reduce((max, point) => Math.max(max, point.high), 0);
  const unit = 10 ** Math.floor(Math.log10((high - low || 1) / 4));
  for (let step = unit; ; step += unit) {
    const min = Math.floor(low / step) * step;
    if (min + 4 * step >= high) return [min, min + 4 * step];
  }
}

function drawAxes(title: string, episodes: number, range: ScoreRange): string {
  const middle = 'text-anchor="middle"';
  const levels = [0, 1, 2, 3, 4]
    .map((step) => round(range[0] + (step * (range[1] - range[0])) / 4, 4))
    .map(
      (score) =>
        `<path d="M0 ${getY(score, range)}h${PANEL.width}" stroke="#ddd"/>${drawText(-6, getY(score, range) + 4, score, 'text-anchor="end"')}`,
    );
  const numbers = Array.from({ length: episodes }, (_, index) => index)
    .filter((index) => (index + 1) % Math.ceil(episodes / 10) === 0)
    .map((index) => drawText(getX(index, episodes), PANEL.height + 18, index + 1, middle));
  return [
    drawText(PANEL.width / 2, -18, title, `${middle} font-weight="bold" font-size="14"`),
    drawText(PANEL.width / 2, PANEL.height + 38, 'Episode', middle),
    ...levels,
    ...numbers,
  ].join('');
}

function drawCurve({ scores }: Curve, range: ScoreRange, colour: string): string {
  const points = (edge: 'mean' | 'low' | 'high') =>
    scores.map((point, index) => `${getX(index, scores.length)},${getY(point[edge], range)}`);
  const dots = scores.map(
    ({ mean }, index) =>
      `<circle cx="${getX(index, scores.length)}" cy="${getY(mean, range)}" r="2.5" fill="${colour}"/>`,
  );
  return (
    `<polygon points="${[...points('high'), ...points('low').reverse()].join(' ')}" fill="${colour}" fill-opacity="0.14"/>` +
    `<polyline points="${points('mean').join(' ')}" fill="none" stroke="${colour}" stroke-width="2"/>${dots.join('')}`
  );
}
