// An episode's decisions, each with its result and with the game actions that it led to.
import type { Action, Completion, DecisionRecord, EpisodeRecord, PlanStep } from '../../protocol/records.ts';
import { CONTINUE_TOOL, PLAN_TOOL } from '../../skills/catalog.ts';

export interface ActionResult extends Omit<Completion, 'call' | 'status'> {
  /** Only a skill or a plan stops, and can then be continued. */
  status: Completion['status'] | 'stopped';
}

/** A game action that a skill or a plan took. */
export interface GameStep {
  tick: number;
  action: Action;
  result?: ActionResult;
}

export interface DecisionLine extends Omit<DecisionRecord, 'type' | 'context' | 'queries'> {
  result?: ActionResult;
  /** The steps that a `plan` was given, or that a `continue` resumed. */
  planSteps?: PlanStep[];
  /** How many of the last steps had not ended when the agent was asked again. */
  remainingCount?: number;
  gameSteps?: GameStep[];
}

export function listDecisions(records: readonly EpisodeRecord[]): DecisionLine[] {
  const decisions: DecisionLine[] = [];
  const actionsByCall = new Map<number, { result?: ActionResult }>();
  let currentTick = 0;
  let suspendedSteps: PlanStep[] | undefined;
  for (const record of records) {
    const last = decisions.at(-1)!;
    if (record.type === 'tick') {
      currentTick = record.tick;
    } else if (record.type === 'decision') {
      const { type: _type, context: _context, queries: _queries, ...line } = record;
      const skillName = line.is_skill && line.action?.tool.split(':').at(-1);
      const planSteps =
        skillName === PLAN_TOOL.name
          ? (line.action!.params.steps as PlanStep[])
          : skillName === CONTINUE_TOOL.name
            ? suspendedSteps
            : undefined;
      if (line.action) suspendedSteps = undefined;
      decisions.push({ ...line, planSteps });
      actionsByCall.set(line.call, decisions.at(-1)!);
    } else if (record.type === 'step') {
      const step = { tick: record.tick, action: record.action };
      (last.gameSteps ??= []).push(step);
      actionsByCall.set(record.call, step as GameStep);
      if (record.drew_on) last.drew_on = [...new Set([...(last.drew_on ?? []), ...record.drew_on])];
    } else if (record.type === 'plan') {
      last.result = { status: record.status, reason: record.reason, duration: currentTick - last.tick };
      last.remainingCount = record.remaining.length;
      suspendedSteps = record.remaining;
    } else if (record.type === 'completion') {
      const { type: _type, call, ...result } = record;
      Object.assign(actionsByCall.get(call) ?? {}, { result });
    }
  }
  return decisions;
}
