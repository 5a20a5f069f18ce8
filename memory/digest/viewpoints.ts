import { BoundingBox, distance, type Position } from '../../common/geometry.ts';
import type { TickRecord } from '../../protocol/records.ts';

export interface Viewpoint {
  position: Position;
  viewRadius: number;
  seesConcealed: boolean;
}

/** A jump that the agent did not walk, such as a respawn. */
export interface Teleport {
  tick: number;
  from: Position;
  to: Position;
}

/** As fractions of the map's scale. */
export const SAMPLE_SPACING = 0.1;
const MIN_TELEPORT_DISTANCE = 0.5;

/** Where an agent stood and how far it saw. It grows with the ground covered, not with time. */
export class ViewpointHistory {
  readonly viewpoints: Viewpoint[] = [];
  readonly teleports: Teleport[] = [];
  readonly extent = new BoundingBox();
  /** The latest sample, even over ground that was already covered. */
  lastSample: Viewpoint | undefined;
  /** The tick of the latest sample that the agent moved to; 0 while it is at its start. */
  lastMoveTick = 0;
  /** Teleports are excluded. */
  distanceWalked = 0;
  readonly #visitedKeys = new Set<string>();

  /** Returns whether it took a sample. */
  addTick(
    { tick, position, view_radius: viewRadius }: TickRecord,
    seesConcealed: boolean,
    scale: number,
  ): boolean {
    const spacing = scale * SAMPLE_SPACING;
    const last = this.lastSample;
    const gap = last ? distance(last.position, position) : 0;
    if (gap < spacing && last?.viewRadius === viewRadius && last.seesConcealed === seesConcealed)
      return false;
    if (gap >= spacing) this.lastMoveTick = tick;
    if (gap > scale * MIN_TELEPORT_DISTANCE)
      this.teleports.push({ tick, from: last!.position, to: position });
    else this.distanceWalked += gap;

    this.lastSample = { position, viewRadius, seesConcealed };
    this.extent.add(position);
    const toCell = (value: number) => Math.round(value / spacing);
    const key = `${toCell(position.x)},${toCell(position.y)},${toCell(position.z)},${toCell(viewRadius)},${seesConcealed}`;
    if (!this.#visitedKeys.has(key)) this.viewpoints.push(this.lastSample);
    this.#visitedKeys.add(key);
    return true;
  }
}
