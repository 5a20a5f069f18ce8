// What a skill or a plan did after the agent chose it.
import { plural } from '../../../common/lists.ts';
import type { PlanStep } from '../../../protocol/records.ts';
import type { ActionResult, DecisionLine, GameStep } from '../../data/decisions.ts';
import { findFloorIndex } from '../arrays.ts';
import { Disclosure, usePagination } from '../components/common.tsx';
import { formatNumber, formatParams, formatValue } from '../format.ts';
import { useSession } from '../session.ts';

const STATUS_TONES = { done: 'success', failed: 'failure', cancelled: 'interrupted', stopped: 'partial' };
const PAGE_SIZE = 100;

export function findCurrentStep({ gameSteps = [] }: DecisionLine, tick: number): GameStep | undefined {
  return gameSteps[findFloorIndex(gameSteps, tick, (step) => step.tick)];
}

export function ResultSummary({ status, duration, reason, data }: ActionResult) {
  const text = [reason, formatValue(data)].filter(Boolean).join('; ');
  return (
    <>
      <span class={`badge ${STATUS_TONES[status]}`}>{status}</span> after {plural(duration, 'tick')}
      {text && `: ${text}`}
    </>
  );
}

export function ToolCall({ tool, params }: PlanStep) {
  return (
    <>
      <b>{tool}</b> {formatParams(params)}
    </>
  );
}

export function PlanSteps({ steps }: { steps: PlanStep[] }) {
  return (
    <ol class="plan-steps" aria-label="Plan">
      {steps.map((step, index) => (
        <li key={index}>
          <ToolCall {...step} />
        </li>
      ))}
    </ol>
  );
}

export function describeRemainingSteps({ planSteps, remainingCount }: DecisionLine): string {
  if (!planSteps || !remainingCount) return '';
  const last = planSteps.length;
  return remainingCount === 1
    ? `Step ${last} was left.`
    : `Steps ${last - remainingCount + 1} to ${last} were left.`;
}

export function GameSteps({
  steps,
  current,
  episode,
}: {
  steps: GameStep[];
  current?: GameStep;
  episode: number;
}) {
  const { change } = useSession();
  const [shownSteps, moreButton] = usePagination(steps, PAGE_SIZE);
  const summary = (
    <>
      <b>Game actions</b>
      <span>{formatNumber(steps.length)}</span>
    </>
  );
  const renderStep = (step: GameStep, index: number) => (
    <li key={index}>
      <button
        aria-current={step === current || undefined}
        onClick={() => change({ episode, tick: step.tick, event: undefined })}
      >
        <span>
          <ToolCall {...step.action} />
          <small>
            {step.action.reason} {step.result && <ResultSummary {...step.result} />}
          </small>
        </span>
        <span class="muted">{step.tick}</span>
      </button>
    </li>
  );
  return (
    <Disclosure summary={summary}>
      {() => (
        <>
          <ol class="game-steps" aria-label="Game actions">
            {shownSteps.map(renderStep)}
          </ol>
          {moreButton}
        </>
      )}
    </Disclosure>
  );
}
