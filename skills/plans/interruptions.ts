import { round } from '../../common/geometry.ts';
import { extractTerms } from '../../common/words.ts';
import type { EventRecord, PlanState, Trigger } from '../../protocol/records.ts';
import { surplus, type Counts } from '../../protocol/world.ts';
import { getMenu } from '../menus/play-menu.ts';
import type { SkillContext, SkillRun } from '../skill.ts';
import type { KnownWorld } from '../world.ts';

export type Interruption = Required<Pick<PlanState, 'cause' | 'reason'>>;

/** A plan that takes this many game actions without a change of inventory is stopped. */
const MAX_STEPS_WITHOUT_PROGRESS = 300;
/** A step of inputs is far shorter than other actions. */
const INPUT_STEP_WEIGHT = 0.25;
const MAX_EVENTS = 100;

/** Decides when a running plan must stop so that the agent can be asked. */
export class InterruptionMonitor {
  /** The types that the agent has been shown, in this episode or an earlier one. */
  readonly #knownTypes: Set<string>;
  readonly #reportedKeys = new Set<string>();
  #events: EventRecord[] = [];
  #health = 0;
  #inventory: Counts = {};
  #stepsWithoutProgress = 0;
  #score = 0;
  #hadMenu = false;
  readonly world: KnownWorld;

  constructor(private readonly context: SkillContext) {
    const world = (this.world = context.world);
    this.#knownTypes = new Set(world.spatial.map?.places.map(({ type }) => type));
    for (const { type } of world.spatial.map?.movers ?? []) this.#knownTypes.add(type);
  }

  addEvent(event: EventRecord): void {
    if (this.#events.push(event) > MAX_EVENTS) this.#events.shift();
  }

  /** Call it when the agent has chosen a plan, having seen all that has happened so far. */
  reset(): void {
    const { digest, visible, inventory, spatial } = this.world;
    for (const type of [...digest.objects.types.keys(), ...visible.map((object) => object.type)])
      this.#knownTypes.add(type);
    for (const type of spatial.getChangedTypes()) this.#reportedKeys.add(`changed:${type}`);
    this.#events = [];
    this.#health = digest.observer.now.health;
    this.#inventory = inventory;
    this.#hadMenu = getMenu(this.context) !== undefined;
    this.#stepsWithoutProgress = 0;
  }

  /** Call it once at each of the game's requests. */
  check(trigger: Trigger, run: SkillRun): Interruption | undefined {
    const { inventory, digest } = this.world;
    const gainedItems = Object.keys(surplus(inventory, this.#inventory));
    const { now, lastResult } = digest.observer;
    const isInputStep = lastResult?.tool === this.context.actions.inputs?.name;
    if (gainedItems.length > 0 || run.isOpenEnded || (isInputStep && now.score > this.#score))
      this.#stepsWithoutProgress = 0;
    else if (trigger === 'completion') this.#stepsWithoutProgress += isInputStep ? INPUT_STEP_WEIGHT : 1;
    this.#score = now.score;
    const interruption =
      this.#checkDamage(trigger) ??
      (trigger === 'event' ? this.#checkEvents(gainedItems) : undefined) ??
      this.#checkMenu(run) ??
      this.#checkDiscovery(run) ??
      this.#checkStall();
    this.#events = [];
    this.#health = digest.observer.now.health;
    this.#inventory = inventory;
    return interruption;
  }

  /** Damage that the game does not mark as interrupting, such as hunger, stops a plan once in an episode. */
  #checkDamage(trigger: Trigger): Interruption | undefined {
    const { health } = this.world.digest.observer.now;
    const event = this.#events.findLast(isDamage);
    if (!event && health >= this.#health) return undefined;
    const isFirst = this.#markReported(`damage:${event?.source}`);
    if (!isFirst && !(event && trigger === 'event')) return undefined;
    const { damage, observer } = this.world.digest;
    const wasConcealed =
      !observer.state.sees_concealed &&
      this.world.visible.some(
        ({ name, type, concealed }) => concealed && [name, type].includes(event?.source ?? ''),
      );
    const worstHit = Math.max(0, ...damage.hits.slice(-MAX_EVENTS).map(({ amount }) => amount));
    const warning = health <= worstHit ? ' One more such hit can be fatal.' : '';
    return {
      cause: 'damage',
      reason: `Hurt${event?.source ? ` by ${event.source}` : ''}${wasConcealed ? ', which was concealed until touched' : ''}; health is ${round(health, 1)}.${warning}`,
    };
  }

  /** An event that names an item that was just gained only announces the plan's own progress. */
  #checkEvents(gainedItems: string[]): Interruption | undefined {
    const event = this.#events.findLast(({ event: name, text = '' }) => {
      const terms = extractTerms(`${name} ${text}`);
      return !gainedItems.some((item) => extractTerms(item).every((term) => terms.includes(term)));
    });
    if (!event && this.#events.length > 0) return undefined;
    return { cause: 'event', reason: event?.text || event?.event || 'The game interrupted.' };
  }

  #checkMenu(run: SkillRun): Interruption | undefined {
    const hadMenu = this.#hadMenu;
    this.#hadMenu = getMenu(this.context) !== undefined;
    return this.#hadMenu && !hadMenu && !run.handlesMenus
      ? { cause: 'event', reason: 'A menu opened.' }
      : undefined;
  }

  #checkDiscovery(run: SkillRun): Interruption | undefined {
    const { visible, spatial, digest } = this.world;
    const changedTypes = [...spatial.getChangedTypes()].filter((type) =>
      this.#markReported(`changed:${type}`),
    );
    if (changedTypes.length > 0)
      return {
        cause: 'discovery',
        reason: `The remembered places of ${changedTypes.join(', ')} no longer hold.`,
      };
    const found = visible.filter(({ name, type, kind }) => {
      if (kind === 'obstacle') return false;
      // A route avoids a stationary hazard by itself.
      if (kind === 'hazard')
        return !digest.objects.sightings.get(name)?.place && this.#markReported(`mover:${type}`);
      const isNew = !this.#knownTypes.has(type);
      this.#knownTypes.add(type);
      return isNew && !run.isLookingFor?.(type);
    });
    if (found.length === 0) return undefined;
    return { cause: 'discovery', reason: `Found ${found.map(({ name }) => name).join(', ')}.` };
  }

  #checkStall(): Interruption | undefined {
    if (this.#stepsWithoutProgress < MAX_STEPS_WITHOUT_PROGRESS) return undefined;
    return { cause: 'stall', reason: `${MAX_STEPS_WITHOUT_PROGRESS} actions gained nothing.` };
  }

  /** Returns whether `key` is new. */
  #markReported(key: string): boolean {
    return !this.#reportedKeys.has(key) && Boolean(this.#reportedKeys.add(key));
  }
}

function isDamage({ event }: EventRecord): boolean {
  return event === 'damage';
}
