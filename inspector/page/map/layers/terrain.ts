// The remembered terrain: blocked cells in 2D, and the height of the ground in 3D.
import type { TerrainRun } from '../../../data/routes.ts';
import { getMinMax } from '../../arrays.ts';
import { withOpacity } from '../../theme.ts';
import { findArea, isOnSelectedFloor, type MapLayer, type Scene } from '../scene.ts';

const PLATFORM_THICKNESS = 0.35;
const PARTIAL_OPACITY = 0.45;

export const terrainLayer: MapLayer = {
  draw({ ctx, palette, x, y }, scene) {
    const runs = findArea(scene)?.terrain ?? [];
    const [low, high] = getMinMax(runs.flatMap((run) => getHeight(scene, run) ?? []));
    for (const run of runs) {
      const { cell, isUnstable } = run;
      const height = getHeight(scene, run);
      if (typeof cell !== 'string' && height === undefined) continue;
      const opacity =
        height === undefined
          ? cell === '+'
            ? PARTIAL_OPACITY
            : 1
          : 0.3 + (0.7 * (height - low)) / (high - low || 1);
      ctx.fillStyle = withOpacity(isUnstable ? palette.unstable : palette.terrain, opacity);
      // Whole pixels leave no seam between runs.
      const [left, top] = [Math.round(x(run.x)), Math.round(y(run.z))];
      const bottom = Math.round(y(run.z + run.depth * (cell === '-' ? PLATFORM_THICKNESS : 1)));
      ctx.fillRect(
        left,
        top,
        Math.round(x(run.x + run.width)) - left,
        Math.max(bottom - top, Number(cell === '-')),
      );
    }
    return [];
  },
  getLegend({ known }) {
    const runs = known?.areas.flatMap(({ terrain }) => terrain) ?? [];
    const hasHeights = runs.some(({ cell }) => typeof cell !== 'string');
    return {
      terrain: runs.length > 0 && (hasHeights ? 'ground, stronger where higher' : 'terrain'),
      unstable: runs.some(({ isUnstable }) => isUnstable) && 'moves or vanishes',
    };
  },
};

/** The highest ground of a 3D cell that is on the selected floor. */
function getHeight(scene: Scene, { cell }: TerrainRun): number | undefined {
  return typeof cell === 'string' ? undefined : cell.find((y) => isOnSelectedFloor(scene, { y }));
}
