import { isDeepStrictEqual } from 'node:util';
import { distance, type Position } from '../common/geometry.ts';
import type { ActionResult } from '../protocol/observation.ts';
import type { PlanStep } from '../protocol/records.ts';
import { countOf, surplus, type Counts } from '../protocol/world.ts';
import type { Attempt, Move } from './skill.ts';
import type { KnownWorld } from './world.ts';

/** In scales: a shorter move changed nothing. */
export const MIN_MOVE = 0.01;
/** A move that changed nothing is allowed again after this long, since its obstacle may have gone. */
const BLOCK_TICKS = 1000;

const getActionKey = ({ tool, params }: PlanStep) => JSON.stringify([tool, params]);

/** Records the moves that changed nothing in this episode, so that they are not repeated. */
export class AttemptTracker {
  readonly #counts = new Map<string, number>();
  /** By action: the tick at which it may be taken again. */
  readonly #blockedUntil = new Map<string, number>();
  #pending: { move: Move; position: Position; inventory: Counts } | undefined;
  #inventory: Counts;
  #lastResult: ActionResult | undefined;

  constructor(
    private readonly world: KnownWorld,
    private readonly onUnreachable: (objectName: string) => void,
  ) {
    this.#inventory = world.inventory;
  }

  getCount(key: string): number {
    return this.#counts.get(key) ?? 0;
  }

  isExhausted({ key, limit }: Attempt): boolean {
    return this.getCount(key) >= limit;
  }

  isBlocked(step: PlanStep): boolean {
    return (this.#blockedUntil.get(getActionKey(step)) ?? 0) > this.world.digest.observer.now.tick;
  }

  /** If `step` is the action in progress, the move holds that action, which is then not sent again. */
  createMove(step: PlanStep | undefined, reason: string, attempt?: Attempt): Move | undefined {
    if (!step || (attempt && this.isExhausted(attempt))) return undefined;
    const { runningAction: running } = this.world.digest.observer;
    const isRunning = running?.tool === step.tool && isDeepStrictEqual(running.params, step.params);
    return { action: isRunning ? running : { ...step, reason }, attempt };
  }

  /** Call it when a skill's move is sent to the game. */
  begin(move: Move): void {
    const { position, inventory } = this.world;
    this.#pending = { move, position, inventory };
  }

  /** Call it at each of the game's requests. */
  update(): void {
    const { inventory, digest } = this.world;
    const result = digest.observer.lastResult;
    const hasNewItem = Object.keys(surplus(inventory, this.#inventory)).some(
      (item) => countOf(this.#inventory, item) === 0,
    );
    // A new item may be a key, and a spent one makes room.
    if (hasNewItem || Object.keys(surplus(this.#inventory, inventory)).length > 0) this.#reset();
    this.#inventory = inventory;
    if (!result || result === this.#lastResult) return;
    this.#lastResult = result;
    if (this.#pending?.move.action.params === result.params) this.#recordResult(this.#pending, result);
    // The agent's own action on some object may have opened a way.
    else if (result.status === 'done' && this.#namesObject(result)) this.#reset();
  }

  #namesObject({ params }: PlanStep): boolean {
    const { sightings } = this.world.digest.objects;
    return Object.values(params).some((value) => typeof value === 'string' && sightings.has(value));
  }

  #recordResult(before: { move: Move; position: Position; inventory: Counts }, result: ActionResult): void {
    const { position, inventory, scale, digest } = this.world;
    if (Object.keys(surplus(inventory, before.inventory)).length > 0) return;
    const { action, attempt } = before.move;
    const isDone = result.status === 'done';
    if (!isDone || distance(position, before.position) < MIN_MOVE * scale)
      this.#blockedUntil.set(getActionKey(action), digest.observer.now.tick + BLOCK_TICKS);
    if (!attempt) return;
    this.#counts.set(attempt.key, this.getCount(attempt.key) + (isDone ? (attempt.doneWeight ?? 1) : 1));
    if (attempt.objectName !== undefined && this.isExhausted(attempt)) this.onUnreachable(attempt.objectName);
  }

  #reset(): void {
    this.#counts.clear();
    this.#blockedUntil.clear();
  }
}
