import { rankBy } from '../../../common/lists.ts';
import { formatNumber } from '../format.ts';
import { withOpacity } from '../theme.ts';
import { getAgentPosition, type MapMarker, type Scene, type Surface } from './scene.ts';

const MAX_CANDIDATES = 300;
const MAX_LENGTH = 22;
const LABEL_HEIGHT = 17;
/** One label for each this many pixels of the map's width. */
const PIXELS_PER_LABEL = 26;

interface Box {
  left: number;
  top: number;
  boxWidth: number;
  boxHeight: number;
}

const areDisjoint = (a: Box, b: Box) =>
  a.left > b.left + b.boxWidth ||
  b.left > a.left + a.boxWidth ||
  a.top > b.top + b.boxHeight ||
  b.top > a.top + a.boxHeight;

/** Labels as many markers as fit without overlap. Returns a function that finds the marker labelled at a pixel. */
export function drawLabels(
  surface: Surface,
  scene: Scene,
  markers: MapMarker[],
): (x: number, y: number) => MapMarker | undefined {
  const { ctx, palette, width, height } = surface;
  const agent = getAgentPosition(scene.replay, scene.frame);
  const onScreen = markers.filter(({ rank, x, y }) => rank > 0 && x > 0 && y > 0 && x < width && y < height);
  const candidates = rankBy(onScreen, ({ rank }) => rank).slice(0, MAX_CANDIDATES);
  const occupiedBoxes = [...candidates, { x: surface.x(agent.x), y: surface.y(agent.z), radius: 9 }].map(
    ({ x, y, radius }) => ({
      left: x - radius * 0.8,
      top: y - radius * 0.8,
      boxWidth: radius * 1.6,
      boxHeight: radius * 1.6,
    }),
  );
  // The zoom buttons and the ruler.
  occupiedBoxes.push(
    { left: width - 40, top: 0, boxWidth: 40, boxHeight: 70 },
    { left: width - 130, top: height - 55, boxWidth: 130, boxHeight: 55 },
  );
  const fits = (box: Box) =>
    box.left > 0 &&
    box.top > 0 &&
    box.left + box.boxWidth < width &&
    box.top + box.boxHeight < height &&
    occupiedBoxes.every((other) => areDisjoint(box, other));
  const labelled: (MapMarker & { box: Box })[] = [];
  ctx.font = `500 11px ${palette.font}`;
  ctx.textBaseline = 'middle';

  for (const marker of candidates) {
    if (labelled.length >= width / PIXELS_PER_LABEL) break;
    const { x, y, radius, value = '' } = marker;
    const isDuplicate = (other: MapMarker) =>
      other.name.startsWith(marker.name) &&
      other.height === marker.height &&
      Math.hypot(other.x - x, other.y - y) < other.radius + 34;
    if (!value && labelled.some(isDuplicate)) continue;
    const shortName = marker.name.length > MAX_LENGTH ? `${marker.name.slice(0, MAX_LENGTH)}…` : marker.name;
    const name = marker.height === undefined ? shortName : `${shortName} (y ${formatNumber(marker.height)})`;
    const [boxWidth, boxHeight, gap] = [
      ctx.measureText(`${name} ${value}`.trim()).width + 10,
      LABEL_HEIGHT,
      radius + 4,
    ];
    const box = [
      { left: x - boxWidth / 2, top: y + gap, boxWidth, boxHeight },
      { left: x - boxWidth / 2, top: y - gap - boxHeight, boxWidth, boxHeight },
      { left: x + gap, top: y - boxHeight / 2, boxWidth, boxHeight },
      { left: x - gap - boxWidth, top: y - boxHeight / 2, boxWidth, boxHeight },
    ].find(fits);
    if (!box) continue;
    occupiedBoxes.push(box);
    labelled.push({ ...marker, box });
    ctx.beginPath();
    ctx.roundRect(box.left, box.top, boxWidth, boxHeight, 5);
    ctx.fillStyle = withOpacity(palette.panel, 0.8);
    ctx.fill();
    ctx.fillStyle = palette.text;
    ctx.fillText(name, box.left + 5, box.top + boxHeight / 2 + 0.5);
    ctx.fillStyle = marker.colour;
    ctx.fillText(value, box.left + 5 + ctx.measureText(`${name} `).width, box.top + boxHeight / 2 + 0.5);
  }
  return (left, top) =>
    labelled.find(({ box }) => !areDisjoint(box, { left, top, boxWidth: 0, boxHeight: 0 }));
}
