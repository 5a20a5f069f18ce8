import type { ActionChoice, LocationHint, SkillHost, SkillOutcome, ToolSpec } from '../../agent/contract.ts';
import { parseInput, type ToolRegistry } from '../../agent/tool-registry.ts';
import { getErrorMessage } from '../../common/errors.ts';
import type { MemoryView } from '../../memory/store/projection.ts';
import {
  getGameAction,
  type Action,
  type Decision,
  type PlanState,
  type PlanStep,
  type PlayRecord,
  type Trigger,
} from '../../protocol/records.ts';
import type { Fields } from '../../protocol/world.ts';
import { CONTINUE_TOOL, PLAN_TOOL, SkillCatalog } from '../catalog.ts';
import { createSkillContext } from '../context.ts';
import { listSkillOptions } from '../options.ts';
import type { Move, SkillContext } from '../skill.ts';
import { InterruptionMonitor } from './interruptions.ts';
import { Plan } from './plan.ts';

/** The reply to a request of the game. With no action, the one in progress goes on. */
interface PlanReply {
  action?: Action;
  drew_on?: number[];
}

const NOTHING_TO_CONTINUE: SkillOutcome = {
  status: 'failed',
  reason: 'Nothing was stopped, so there is nothing to continue.',
};

/** Runs one episode's skills and plans, and answers the game's requests while one is running. */
export class PlanRunner implements SkillHost {
  readonly #catalog: SkillCatalog;
  /** Created on first use, so that an agent with no skill pays nothing. */
  #session: { context: SkillContext; monitor: InterruptionMonitor } | undefined;
  #plan: Plan | undefined;
  #lastSent: Action | undefined;
  #isRunning = false;
  #startTick = 0;

  constructor(
    private readonly view: MemoryView,
    private readonly registry: ToolRegistry,
    private readonly record: (record: PlayRecord) => void,
  ) {
    this.#catalog = new SkillCatalog(registry.actions, registry.queries);
  }

  get tools(): readonly ToolSpec[] {
    return this.#catalog.offered;
  }

  parse({ tool: name, params }: ActionChoice): PlanStep | undefined {
    const catalog = this.#catalog;
    const spec = catalog.find(name);
    if (!spec) return undefined;
    const input = parseInput(spec, params) as Fields;
    if (spec !== PLAN_TOOL) return { tool: catalog.getName(spec), params: input };
    const steps = this.#parseSteps(input).map((step) => ({ tool: step.tool, params: step.params }));
    return { tool: catalog.getName(spec), params: { steps } };
  }

  preview(choice: PlanStep): Action | SkillOutcome {
    const next =
      this.#createPlan({ ...choice, reason: '' })
        ?.clone()
        .getNext() ?? NOTHING_TO_CONTINUE;
    return 'action' in next ? structuredClone(next.action) : next;
  }

  addLocations(hints: readonly LocationHint[]): void {
    this.#getSession().context.world.addHints(hints);
  }

  listOptions(): PlanStep[] {
    const { context } = this.#getSession();
    const isOffered = (tool: string) => this.#catalog.find(tool) !== undefined;
    const canContinue = isOffered(CONTINUE_TOOL.name) && this.#getResumablePlan() !== undefined;
    return [
      ...(canContinue ? [{ tool: CONTINUE_TOOL.name, params: {} }] : []),
      ...listSkillOptions(context, isOffered),
    ];
  }

  /** Call it with each record of the episode. */
  apply(record: PlayRecord): void {
    if (record.type === 'event') this.#session?.monitor.addEvent(record);
    else if (record.type === 'decision' && getGameAction(record)) this.#plan = undefined;
  }

  /** Starts the decision's skill or plan. A fallback gets one game action, or it would play the whole episode. */
  start({ action: choice, fallback }: Decision): PlanReply {
    const { context, monitor } = this.#getSession();
    const action = choice!;
    const plan = this.#createPlan(action);
    if (plan !== this.#plan) this.#startTick = this.#getTick();
    this.#plan = plan;
    this.#isRunning = !fallback;
    monitor.reset();
    const next = plan ? this.#getNext(plan) : NOTHING_TO_CONTINUE;
    if ('action' in next) {
      const reply = this.#send(next);
      if (fallback) this.#plan = undefined;
      return reply;
    }
    this.#suspend(next, plan?.action ?? action);
    // The game asks again only after an action, and the previous one must not go on.
    return { action: context.navigator.wait(next.reason)?.action };
  }

  /** Call it at each of the game's requests. Returns undefined if the agent must be asked. */
  advance(trigger: Trigger): PlanReply | undefined {
    if (!this.#session) return undefined;
    this.#session.context.attempts.update();
    const plan = this.#plan;
    if (!plan || !this.#isRunning) return undefined;
    const next = this.#getNext(plan);
    if (!('action' in next)) return this.#suspend(next, plan.action);
    const interruption = this.#session.monitor.check(trigger, plan.run);
    return interruption
      ? this.#suspend({ status: 'stopped', ...interruption }, plan.action)
      : this.#send(next);
  }

  #getNext(plan: Plan): Move | SkillOutcome {
    try {
      return plan.getNext();
    } catch (error) {
      // An error here would otherwise close the game's connection.
      this.#plan = undefined;
      return { status: 'failed', reason: `Internal error: ${getErrorMessage(error)}` };
    }
  }

  #send(move: Move): PlanReply {
    const { attempts, world } = this.#getSession().context;
    if (move.action === world.digest.observer.runningAction) return {};
    this.#lastSent = move.action;
    if (move.maneuver !== undefined) this.record({ type: 'maneuver', maneuver: move.maneuver ?? undefined });
    if (this.#plan!.isInSkill) attempts.begin(move);
    const episodes = new Set(world.spatial.findSourceEpisodes(move.action));
    return { action: move.action, drew_on: episodes.size > 0 ? [...episodes] : undefined };
  }

  #suspend(state: Omit<PlanState, 'remaining'>, action: Action): undefined {
    this.#isRunning = false;
    const remaining = this.#plan?.remaining ?? [];
    if (remaining.length === 0) this.#plan = undefined;
    this.record({ type: 'plan', ...state, remaining, action, duration: this.#getTick() - this.#startTick });
  }

  #createPlan(action: Action): Plan | undefined {
    const spec = this.#catalog.find(action.tool);
    if (spec === CONTINUE_TOOL) return this.#getResumablePlan();
    const steps = this.#parseSteps(spec === PLAN_TOOL ? action.params : { steps: [action] });
    return new Plan(this.#getSession().context, action, steps);
  }

  /** The suspended plan, or else one of the agent's own game action in progress. */
  #getResumablePlan(): Plan | undefined {
    const { context } = this.#getSession();
    const action = context.world.digest.observer.runningAction;
    return (
      this.#plan ?? (action && action !== this.#lastSent ? new Plan(context, action, [action]) : undefined)
    );
  }

  #parseSteps({ steps }: Record<string, unknown>) {
    const { y } = this.view.digest!.observer.now.position;
    return this.#catalog.parseSteps(steps as (PlanStep | string)[], y);
  }

  #getTick(): number {
    return this.view.digest!.observer.now.tick;
  }

  #getSession() {
    if (this.#session) return this.#session;
    const context = createSkillContext(this.view, this.registry.actions, (name) =>
      this.record({ type: 'unreachable', name }),
    );
    return (this.#session = { context, monitor: new InterruptionMonitor(context) });
  }
}
