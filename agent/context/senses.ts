// The body, the screen and the terrain, as text of the context.
import { distance, getDirection, ORIGIN, round, type Position } from '../../common/geometry.ts';
import type { Observation } from '../../protocol/observation.ts';
import type { Screen, Terrain } from '../../protocol/senses.ts';
import { formatValue, toSingleLine, truncateText } from '../result-text.ts';
import type { ContextLine } from './lines.ts';

export const SCREEN_HEADING = 'On the screen:';

const MAX_TEXT_CHARS = 600;
const MAX_TYPE_CHARS = 40;
/** With the default budget, this keeps a few dozen texts ahead of the farther objects. */
const RANK_PER_ITEM = 0.05;
const CELL_MEANINGS = { '#': 'solid', '+': 'partly solid', '-': 'one-way platform', '.': 'free' };
const MARKER_LETTERS = 'abcdefghijklmnopqrstuvwxyz';

export function formatSize({ x, y, z }: Position): string {
  return (y ? [x, y, z] : [x, z]).map((side) => round(side, 1)).join(' x ');
}

/** Returns undefined for a game that does not report the body. */
export function describeBody({ body, velocity, position }: Observation): string | undefined {
  if (!body) return undefined;
  if (!body.present) return 'Body: none on this screen.';
  const { size, offset, on_floor: isOnFloor, rotation_degrees: rotation, camera_direction: camera } = body;
  const center = getCenter(position, offset);
  const parts = [
    size && `size ${formatSize(size)}${offset ? `, centered at ${formatVector(center, 1)}` : ''}`,
    isOnFloor !== undefined && (isOnFloor ? 'on the floor' : 'in the air'),
    distance(velocity, ORIGIN) > 0.001 ? `moving ${formatVector(velocity, 3)} a tick` : 'still',
    rotation && `rotated ${rotation} degrees`,
    camera && `the camera faces ${getDirection(ORIGIN, camera)} ${formatVector(camera, 2)}`,
  ];
  return `Body: ${parts.filter(Boolean).join('; ')}.`;
}

/** A game's texts are quoted, so that they cannot pass for the bridge's own. */
export function describeScreen(screen: Screen | undefined): ContextLine[] {
  if (!screen) return [];
  const quote = (text: string) => formatValue(text, MAX_TEXT_CHARS);
  const lists = [
    screen.texts.map(({ text }) => quote(text)),
    screen.bars.map(({ name, label, value, max }) => {
      return `bar ${quote(name)}${label ? ` of ${quote(label)}` : ''}: ${round(value)} of ${round(max)}`;
    }),
    screen.buttons.map(({ text, enabled, checked }) => {
      const states = [!enabled && 'disabled', checked !== undefined && (checked ? 'on' : 'off')];
      return [`button ${quote(text)}`, ...states.filter(Boolean)].join(', ');
    }),
  ];
  if (screen.paused) lists.push(['(the game is paused)']);
  // In a game with a body, a score or a timer changes all the time.
  if (!screen.settled && screen.buttons.length > 0) lists.push(['(it may still be changing)']);
  return lists.flatMap((list) =>
    list.map((text, index) => ({ text, rank: RANK_PER_ITEM * index, heading: SCREEN_HEADING })),
  );
}

/** The grid and the rays. Their size is the game's choice, so they are outside the token budget. */
export function describeTerrain(observation: Observation): string[] {
  const { terrain, rays } = observation;
  const distances = rays?.map((length, index) => {
    return `${round((360 * index) / rays.length, 0)}: ${length === null ? 'clear' : round(length, 1)}`;
  });
  return [
    ...(terrain ? describeGrid(terrain, observation) : []),
    ...(distances ? [`Distance to a wall, by degrees clockwise from -z: ${distances.join(', ')}.`] : []),
  ];
}

/** Cells are separated, since a model cannot count the characters within a token. */
function describeGrid(terrain: Terrain, { position, body, visible }: Observation): string[] {
  const { origin, cell_size: cellSize } = terrain;
  const hasHeights = 'heights' in terrain;
  const cells = hasHeights
    ? terrain.heights.map((row) => row.map((height) => (height === null ? '_' : String(round(height, 1)))))
    : terrain.rows.map((row) => row.split(''));
  const legend = hasHeights
    ? ["a number is the ground's y", '_ no ground']
    : Object.entries(CELL_MEANINGS)
        .filter(([symbol]) => terrain.rows.some((row) => row.includes(symbol)))
        .map((entry) => entry.join(' '));
  const markedCells = new Set<string>();
  const markCell = ({ x, z }: Position, getMarker: () => string | undefined) => {
    const column = Math.round((x - origin.x) / cellSize.x);
    const rowIndex = Math.round((z - origin.z) / cellSize.z);
    const row = cells[rowIndex];
    const marker = row?.[column] !== undefined && !markedCells.has(`${column} ${rowIndex}`) && getMarker();
    if (!marker) return;
    markedCells.add(`${column} ${rowIndex}`);
    row![column] = hasHeights ? marker + row![column] : marker;
  };
  markCell(getCenter(position, body?.offset), () => '@');
  legend.push('@ me');
  const markersByType = new Map<string, string | undefined>();
  const assignMarker = (type: string) => {
    const usedLetters = new Set(markersByType.values());
    const letter = (type.toLowerCase() + MARKER_LETTERS)
      .match(/[a-z]/g)!
      .find((candidate) => !usedLetters.has(candidate));
    if (letter) legend.push(`${letter} ${toSingleLine(truncateText(type, MAX_TYPE_CHARS))}`);
    return letter;
  };
  for (const { type, position: objectPosition, offset } of visible)
    markCell(getCenter(objectPosition, offset), () => markersByType.getOrInsertComputed(type, assignMarker));

  const getCoordinate = (axis: 'x' | 'z', index: number) => round(origin[axis] + index * cellSize[axis], 1);
  return [
    `Terrain in cells of ${formatSize({ ...cellSize, y: 0 })}, by their centers (${legend.join(', ')}):`,
    `x: ${cells[0]?.map((_, index) => getCoordinate('x', index)).join(' ')}`,
    ...cells.map((row, index) => `z=${getCoordinate('z', index)}: ${row.join(' ')}`),
  ];
}

function getCenter({ x, y, z }: Position, offset: Position = ORIGIN): Position {
  return { x: x + offset.x, y: y + offset.y, z: z + offset.z };
}

function formatVector({ x, y, z }: Position, digits: number): string {
  return `(x=${round(x, digits)}, ${y ? `y=${round(y, digits)}, ` : ''}z=${round(z, digits)})`;
}
