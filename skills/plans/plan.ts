import type { SkillOutcome } from '../../agent/contract.ts';
import type { Action, PlanStep } from '../../protocol/records.ts';
import type { Move, SkillContext, SkillRun, SkillStep } from '../skill.ts';

/** A list of steps in progress. A lone skill is a plan of one step. */
export class Plan {
  #steps: readonly SkillStep[];
  #run: SkillRun | undefined;

  constructor(
    private readonly context: SkillContext,
    /** The agent's choice. */
    readonly action: Action,
    steps: readonly SkillStep[],
  ) {
    this.#steps = steps;
  }

  /** The run of the current step. */
  get run(): SkillRun {
    const [step] = this.#steps;
    return (this.#run ??= step!.skill
      ? step!.skill.start(this.context, this.#steps)
      : this.#startGameAction(step!));
  }

  /** Whether the current step is a skill's, as opposed to a plain game action. */
  get isInSkill(): boolean {
    return this.#steps[0]?.skill !== undefined;
  }

  /** The steps that have not ended, the current one included. */
  get remaining(): PlanStep[] {
    return this.#steps.map(({ tool, params }) => ({ tool, params }));
  }

  /** A copy whose `getNext` leaves this plan at its step. */
  clone(): Plan {
    const copy = new Plan(this.context, this.action, this.#steps);
    copy.#run = this.#run;
    return copy;
  }

  /** Passes over the steps that are done. A step that fails is passed over too, and ends the plan. */
  getNext(): Move | SkillOutcome {
    for (;;) {
      const { run } = this;
      const next = (this.isInSkill ? this.context.navigator.escape() : undefined) ?? run.getNext();
      if ('action' in next) return next;
      this.#steps = this.#steps.slice(run.stepCount ?? 1);
      this.#run = undefined;
      if (next.status === 'failed' || this.#steps.length === 0) return next;
    }
  }

  /** The step is recognised by the identity of its `params`, so two equal steps run twice. */
  #startGameAction({ tool, params }: PlanStep): SkillRun {
    const { observer } = this.context.world.digest;
    return {
      getNext: () => {
        const { runningAction, lastResult } = observer;
        if (runningAction?.params === params) return { action: runningAction };
        if (lastResult?.params !== params) return { action: { tool, params, reason: this.action.reason } };
        const { status, reason } = lastResult;
        return {
          status: status === 'done' ? status : 'failed',
          reason: `${tool} ${status}${reason ? `: ${reason}` : '.'}`,
        };
      },
    };
  }
}
