import { memo } from 'preact/compat';
import { plural } from '../../../common/lists.ts';
import type { QueryCall, Trigger } from '../../../protocol/records.ts';
import type { DecisionLine } from '../../data/decisions.ts';
import type { Replay } from '../../data/replay.ts';
import { useApi } from '../api-client.ts';
import { formatDuration, formatNumber, formatTokens, toWebUrl } from '../format.ts';
import { Card, EpisodeLinks, Disclosure, LoadingStatus } from '../components/common.tsx';
import { useSession } from '../session.ts';
import {
  describeRemainingSteps,
  findCurrentStep,
  GameSteps,
  PlanSteps,
  ResultSummary,
  ToolCall,
} from './plan.tsx';

const TRIGGER_DESCRIPTIONS: Record<Trigger, string> = {
  start: 'the episode began',
  completion: 'its action ended',
  sighting: 'it saw something new',
  event: 'something happened',
  interval: 'time passed',
};

export function DecisionPanel({ replay, index, tick }: { replay: Replay; index: number; tick: number }) {
  const { agent } = useSession();
  const { decisions, start } = replay;
  const decision = decisions[index];
  return (
    <Card
      title="Decision"
      aside={decision && <span class="muted">{`${index + 1} of ${formatNumber(decisions.length)}`}</span>}
    >
      {decision ? (
        <div class="scroll decision">
          <DecisionDetails
            decision={decision}
            currentTick={tick}
            episode={start.episode}
            isFinal={replay.end !== undefined && index === decisions.length - 1}
          />
          <DecisionInputs agent={agent.id} episode={start.episode} index={index} />
        </div>
      ) : (
        <p class="muted">The agent has made no decision by this tick.</p>
      )}
    </Card>
  );
}

function DecisionDetails({
  decision,
  currentTick,
  episode,
  isFinal,
}: {
  /** Whether the episode ended before the next decision. */
  isFinal: boolean;
  decision: DecisionLine;
  currentTick: number;
  episode: number;
}) {
  const { action, error, fallback, result, tokens, trace, trigger, tick, mistakes = [] } = decision;
  const { planSteps, gameSteps } = decision;
  const step = findCurrentStep(decision, currentTick);
  const traceLink = trace && toWebUrl(trace);
  return (
    <>
      {action?.reason && <blockquote>{action.reason}</blockquote>}
      {action && (
        <div class="call" title={JSON.stringify(action.params)}>
          <ToolCall tool={action.tool} params={planSteps ? {} : action.params} />
          {planSteps && <PlanSteps steps={planSteps} />}
        </div>
      )}
      {error && <p class="note failure">{action ? error : `Decision lost: ${error}`}</p>}
      {fallback && <p class="note">Fallback, not the model’s own choice: {fallback}</p>}
      {mistakes.length > 0 && (
        <div class="note">
          <b>{plural(mistakes.length, 'mistake')} in this turn</b>
          <ol class="mistakes">
            {mistakes.map((mistake, index) => (
              <li key={index}>{mistake}</li>
            ))}
          </ol>
        </div>
      )}
      <EpisodeLinks episodes={decision.drew_on ?? []} label="Drew on" />
      <dl class="facts">
        <dt>Asked</dt>
        <dd>
          at tick {formatNumber(tick)}, as {TRIGGER_DESCRIPTIONS[trigger]}
        </dd>
        {step && (
          <>
            <dt>Now</dt>
            <dd>
              <ToolCall {...step.action} />. {step.action.reason}
            </dd>
          </>
        )}
        {action && (
          <>
            <dt>Result</dt>
            <dd>
              {result ? <ResultSummary {...result} /> : isFinal ? 'the episode ended first' : 'none reported'}{' '}
              {describeRemainingSteps(decision)}
            </dd>
          </>
        )}
        <dt>Cost</dt>
        <dd>
          {formatDuration(decision.latency_ms)},{' '}
          {formatTokens({
            input_tokens: tokens?.input,
            output_tokens: tokens?.output,
            model_calls: decision.model_calls,
          })}
        </dd>
        {trace && (
          <>
            <dt>Trace</dt>
            <dd>
              {traceLink ? (
                <a href={traceLink} target="_blank" rel="noreferrer">
                  {trace}
                </a>
              ) : (
                <code>{trace}</code>
              )}
            </dd>
          </>
        )}
      </dl>
      {gameSteps && <GameSteps steps={gameSteps} current={step} episode={episode} />}
    </>
  );
}

const DecisionInputs = memo((input: { agent: string; episode: number; index: number }) => {
  const { data, error, stale } = useApi('decision', input);
  if (!data) return <LoadingStatus error={error} />;
  const { context, queries, observation } = data;
  return (
    <div class={stale ? 'stale' : ''} aria-busy={stale}>
      <h3>Asked its memory</h3>
      {queries.length === 0 && <p class="muted">No queries in this turn.</p>}
      {queries.map((query, itemIndex) => (
        <Disclosure key={`${itemIndex} ${query.tool}`} summary={<QuerySummary query={query} />}>
          {() => (
            <>
              <Json label="Input" value={query.input} />
              <Json label={query.error ? 'Error' : 'Result'} value={query.error ?? query.result} />
            </>
          )}
        </Disclosure>
      ))}
      <h3>Was given</h3>
      <Disclosure
        key={String(context === undefined)}
        open={context !== undefined}
        summary={
          <>
            <b>Context</b>
            <span>{context === undefined ? 'not read' : plural(context.length, 'character')}</span>
          </>
        }
      >
        {() =>
          context === undefined ? (
            <p class="muted">This agent did not read the text that a model is given, so none was made.</p>
          ) : (
            <pre tabIndex={0} aria-label="Context">
              {context}
            </pre>
          )
        }
      </Disclosure>
      <Disclosure
        summary={
          <>
            <b>Observation</b>
            <span>{plural(observation.visible.length, 'object')} in view</span>
          </>
        }
      >
        {() => <Json label="Observation" value={observation} />}
      </Disclosure>
    </div>
  );
});

function QuerySummary({ query: { tool, result, error } }: { query: QueryCall }) {
  const lists = Object.entries(typeof result === 'object' ? (result ?? {}) : {}).flatMap(([name, value]) =>
    Array.isArray(value) ? `${name}: ${value.length}` : [],
  );
  return (
    <>
      <code>{tool}</code>
      <span class={error ? 'error' : ''}>{error ? 'failed' : lists.join(', ')}</span>
    </>
  );
}

function Json({ label, value }: { label: string; value: unknown }) {
  return (
    <pre tabIndex={0} aria-label={label} data-label={label}>
      {typeof value === 'string' ? value : JSON.stringify(value, null, 2)}
    </pre>
  );
}
