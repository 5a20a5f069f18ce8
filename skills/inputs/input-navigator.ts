import type { ToolSpec } from '../../agent/contract.ts';
import {
  distance,
  groundDistance,
  nearest,
  ORIGIN,
  roundPosition,
  type Position,
} from '../../common/geometry.ts';
import { rankBy } from '../../common/lists.ts';
import { toBodyFrame } from '../../memory/digest/control/body.ts';
import { getGap } from '../../memory/digest/control/boxes.ts';
import type { ControlDigest } from '../../memory/digest/control/control.ts';
import { getCoastPoint, ManeuverProgress } from '../../memory/digest/control/maneuver-progress.ts';
import type { EffectKnowledge } from '../../memory/effects/knowledge.ts';
import { buildInputModel, type InputModel } from '../../memory/effects/model.ts';
import type { LiveExperience } from '../../memory/transitions/live.ts';
import type { InputStep } from '../../protocol/inputs.ts';
import type { Box, Maneuver } from '../../protocol/maneuver.ts';
import type { Navigator } from '../movement/navigator.ts';
import type { Circle } from '../movement/route.ts';
import type { Move } from '../skill.ts';
import type { KnownWorld } from '../world.ts';
import { EdgeCosts } from './edge-costs.ts';
import { chooseEvasion, isThreatened, type EvasionSetting, type Threat } from './evasion.ts';
import { findExploringManeuver } from './frontier.ts';
import type { KnownObjects } from './known-objects.ts';
import type { Controls, Dynamics } from './motion.ts';
import { MAX_DROP } from './prediction.ts';
import { PredictionCache } from './prediction-cache.ts';
import { findProbe } from './probe.ts';
import { findRoutes, getReach } from './route-search.ts';
import { getControls, isConfinedToLine, listHeadings } from './steering.ts';
import { Surfaces } from './surfaces.ts';
import { VisitPlanner, type Target } from './visit-order.ts';

const STEP_SECONDS = 0.05;
/** In cells a second squared, until a fall has been measured. */
const ASSUMED_GRAVITY = 25;
const MAX_COUNTED_REPEATS = 100;
const MAX_PREY = 8;

/** Moves a body with the game's own inputs, over routes that it predicts from terrain and learns by taking. */
export class InputNavigator implements Navigator {
  readonly #control: ControlDigest;
  readonly #visits = new VisitPlanner();
  readonly #predictions = new PredictionCache();
  readonly #models = new WeakMap<EffectKnowledge, InputModel>();
  /** The targets for which the latest search found no route. */
  #unreached: readonly Box[] = [];
  #costs: { version: number; costs: EdgeCosts } | undefined;

  constructor(
    private readonly world: KnownWorld,
    private readonly objects: KnownObjects,
    private readonly experience: LiveExperience,
    private readonly action: ToolSpec,
  ) {
    this.#control = world.digest.control!;
  }

  get model(): InputModel {
    return this.#models.getOrInsertComputed(this.objects.knowledge, buildInputModel);
  }

  moveTowards(target: Position, purpose: string): Move | undefined {
    const box = this.#toBox({ position: target, radius: 0 });
    return this.#navigate(purpose, (costs, start) => {
      const route = findRoutes(costs, start, [box]).get(box);
      return route?.first ?? this.#findExploringManeuver(costs, start, [box], false);
    });
  }

  /** The next move of a short tour that touches all of `targets` that have a route. */
  touch(targets: readonly Target[], purpose: string): Move | undefined {
    if (targets.length === 0) return undefined;
    const chase = this.#chase(targets, purpose);
    if (chase) return chase;
    return this.#navigate(purpose, (costs, start) => {
      const route = this.#visits.findRoute(costs, start, targets);
      if (!route)
        this.#unreached = [
          ...new Map(
            [...this.#unreached, ...targets.map(({ box }) => box)].map((box) => [
              costs.area.getStateKey(box.center),
              box,
            ]),
          ).values(),
        ];
      return route?.first;
    });
  }

  /** A body that moves along one line has nothing to explore, and keeps meeting what moves. */
  get isConfined(): boolean {
    return this.#canMove() && isConfinedToLine(this.#getDynamics());
  }

  explore(): Move | undefined {
    if (this.isConfined) return undefined;
    return this.#navigate('Exploring', (costs, start) =>
      this.#findExploringManeuver(costs, start, this.#unreached, true),
    );
  }

  evade(): Move | undefined {
    return this.#prepare() ?? (this.#canMove() ? this.#evade(this.#getDynamics()) : undefined);
  }

  hasReached(target: Circle): boolean {
    const { body, transitions } = this.#control.readTick();
    const box = this.#toBox(target);
    const { maneuver, hasTouched } = transitions.transitions.at(-1) ?? {};
    const wasJustTouched =
      !transitions.progress && hasTouched && maneuver?.via && getGap(maneuver.via, box) <= 0;
    return body.isGrounded && (getGap(body.box, box) <= 0 || Boolean(wasJustTouched));
  }

  getDistance(target: Position): number {
    return distance(this.world.position, target);
  }

  isDirect(): boolean {
    return false;
  }

  /** A body in the air lands before a skill may end. */
  escape(): Move | undefined {
    const { body, transitions } = this.#control.readTick();
    return body.isGrounded || !transitions.progress ? undefined : this.#navigate('Landing', () => undefined);
  }

  wait(reason: string): Move {
    return this.createMove({ ticks: this.#getStepTicks() }, reason);
  }

  createMove(step: InputStep, reason: string): Move {
    return {
      action: {
        tool: this.action.name,
        params: { ...step, release: false } as Move['action']['params'],
        reason,
      },
    };
  }

  #navigate(
    purpose: string,
    choose: (costs: EdgeCosts, start: Position) => Maneuver | undefined,
  ): Move | undefined {
    const preparation = this.#prepare();
    if (preparation || !this.#canMove()) return preparation;
    const { body, transitions } = this.#control;
    const dynamics = this.#getDynamics();
    let { progress } = transitions;
    const maneuver = progress
      ? undefined
      : body.isGrounded
        ? choose(this.#getCosts(dynamics), this.#findStart(dynamics))
        : this.#findLanding(dynamics);
    progress ??= maneuver && new ManeuverProgress(maneuver, body, body.point);
    if (!progress) return body.isGrounded ? undefined : this.wait('Falling.');
    const isCommitted = !body.isGrounded && !maneuver;
    const movers = isCommitted ? [] : this.#listMovingThreats();
    const { via, target } = progress.maneuver;
    if (isThreatened(dynamics, body, progress, movers))
      return this.#evade(dynamics, { goal: via?.center ?? target });
    return { ...this.#toMove(getControls(dynamics, progress, body), `${purpose}.`), maneuver };
  }

  /** The move that must come first: an input action in progress, or a probe. */
  #prepare(): Move | undefined {
    const { observer } = this.world.digest;
    const { runningAction, now } = observer;
    const control = this.#control.readTick();
    if (runningAction?.tool === this.action.name) return { action: runningAction };
    if (!control.body.isPresent || control.transitions.progress) return undefined;
    if (this.model.moves.length > 1 && this.#listMovingThreats().length > 0) return undefined;
    const probe = findProbe(this.action.inputs ?? [], control, this.objects.knowledge, this.model, now.tick);
    return probe && this.createMove(probe.step, probe.reason);
  }

  #listMovingThreats(): Threat[] {
    return this.objects.listThreats().filter(({ velocity }) => distance(velocity, ORIGIN) > 0);
  }

  #canMove(): boolean {
    return this.#control.body.isPresent && this.model.moves.length > 0;
  }

  /** A route leads to where a mover was, so one on open ground is intercepted instead. */
  #chase(targets: readonly Target[], purpose: string): Move | undefined {
    const { body } = this.#control.readTick();
    if (body.hasGravity || targets.some(({ velocity }) => !velocity)) return undefined;
    const preparation = this.#prepare();
    if (preparation || !this.#canMove()) return preparation;
    const dynamics = this.#getDynamics();
    const isOpen = ({ box }: Target) =>
      this.isConfined || dynamics.surfaces.isLineFree(body.point, box.center);
    const prey = rankBy(targets, ({ box }) => -distance(box.center, body.point))
      .slice(0, MAX_PREY)
      .filter(isOpen)
      .map(({ box, velocity }) => ({ ...box, velocity: velocity! }));
    return prey.length > 0 ? this.#evade(dynamics, { prey }, `${purpose}.`) : undefined;
  }

  #evade(dynamics: Dynamics, aim: Pick<EvasionSetting, 'goal' | 'prey'> = {}, reason = 'Evading.'): Move {
    const { body, transitions } = this.#control;
    const threats = this.objects.listThreats();
    const bounds = body.isSideView ? undefined : this.world.digest.start.bounds;
    const controls = chooseEvasion(dynamics, body, {
      threats,
      spawns: this.objects.listSpawns(threats),
      bounds,
      ...aim,
    });
    return { ...this.#toMove(controls, reason), maneuver: transitions.progress ? null : undefined };
  }

  #toMove({ heading, jump }: Controls, reason: string): Move {
    const jumpInputs = jump ? [this.model.jump!.input] : [];
    const step = { hold: [...(heading?.inputs ?? []), ...jumpInputs], ticks: this.#getStepTicks() };
    return this.createMove(jump === 'press' ? { ...step, tap: jumpInputs } : step, reason);
  }

  #findExploringManeuver(costs: EdgeCosts, start: Position, unreached: readonly Box[], isThorough: boolean) {
    const { footholds, transitions, body } = this.#control;
    const visited = [
      ...footholds.filter(({ scene }) => scene === transitions.scene).map(({ point }) => point),
      ...transitions.transitions.flatMap(({ maneuver }) => maneuver?.from ?? []),
      start,
    ];
    const stillThere = unreached.filter(
      (box) =>
        !this.#control.contacts.contacts.some(
          (it) => distance(it.box.center, box.center) < body.cellSize / 3,
        ),
    );
    return findExploringManeuver(costs, start, visited, stillThere, isThorough);
  }

  /** The state in which the body would stop, so that a walk need not brake before the next maneuver. */
  #findStart({ surfaces, model }: Dynamics): Position {
    const { body } = this.#control;
    const { cellSize } = body;
    const coast = getCoastPoint(body, model.lag);
    const nodes = surfaces.listNodes(coast, cellSize, coast.y + cellSize / 2, coast.y - cellSize / 2);
    const [node] = rankBy(nodes, (it) => -distance(it, coast));
    return roundPosition(node && groundDistance(node, coast) < 0.8 * cellSize ? node : body.point);
  }

  /** For a body that is in the air by accident. */
  #findLanding(dynamics: Dynamics): Maneuver | undefined {
    const { point, cellSize } = this.#control.body;
    const coast = getCoastPoint(this.#control.body, dynamics.model.lag);
    if (
      dynamics.surfaces.findFloor(coast.x, coast.z, point.y + cellSize / 10, point.y - cellSize) !== undefined
    )
      return undefined;
    const { range, height } = getReach(dynamics);
    const nodes = dynamics.surfaces.listNodes(
      point,
      range,
      point.y + height / 3,
      point.y - MAX_DROP * cellSize,
    );
    const [target] = rankBy(nodes, (node) => -groundDistance(node, point) - Math.max(node.y - point.y, 0));
    return target && { pattern: 'jump', from: roundPosition(point), target, lag: dynamics.model.lag };
  }

  #getCosts(dynamics: Dynamics): EdgeCosts {
    const { version, start, observer } = this.world.digest;
    if (this.#costs?.version === version) return this.#costs.costs;
    const { area } = dynamics.surfaces;
    const { lastGainTick } = this.objects;
    const repeatCounts = new Map<string, number>();
    for (const { maneuver, tick } of this.#control.transitions.transitions.slice(-MAX_COUNTED_REPEATS)) {
      if (!maneuver || tick < lastGainTick) continue;
      const key = `${area.getStateKey(maneuver.from)} ${area.getManeuverKey(maneuver)}`;
      repeatCounts.set(key, (repeatCounts.get(key) ?? 0) + 1);
    }
    const hazards = this.objects.listHazards();
    this.#predictions.update(dynamics, hazards, observer.now.tick);
    const costs = new EdgeCosts(dynamics, hazards, start.episode, repeatCounts, this.#predictions);
    this.#costs = { version, costs };
    return costs;
  }

  #getDynamics(): Dynamics {
    const { body } = this.#control;
    const { observer, start } = this.world.digest;
    const assumed = (ASSUMED_GRAVITY * body.cellSize) / body.ticksPerSecond ** 2;
    const model =
      this.model.gravity.falling > 0
        ? this.model
        : { ...this.model, gravity: { rising: assumed, falling: assumed } };
    return {
      model,
      metrics: body,
      surfaces: new Surfaces(this.experience.getArea(), body, start.bounds),
      headings: listHeadings(model, observer.senses?.body?.camera_direction),
      stepTicks: this.#getStepTicks(),
    };
  }

  #getStepTicks(): number {
    return Math.max(Math.round(STEP_SECONDS * this.#control.body.ticksPerSecond), 1);
  }

  /** The box of the object at that position, or else about a cell around it. */
  #toBox({ position, radius }: Circle): Box {
    const { body } = this.#control.readTick();
    const object = nearest(this.world.visible, position);
    if (object && distance(object.position, position) < body.cellSize / 3) return body.getObjectBox(object);
    const { half } = body.getObjectBox({ position, radius: Math.max(radius, body.cellSize / 3) });
    return { center: toBodyFrame(position, body.isSideView), half };
  }
}
