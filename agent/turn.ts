import type {
  ActionChoice,
  Agent,
  LocationHint,
  QueryResults,
  SkillHost,
  SkillOutcome,
  ToolSpec,
  Turn,
} from './contract.ts';
import { getErrorMessage } from '../common/errors.ts';
import { round } from '../common/geometry.ts';
import type { Observation } from '../protocol/observation.ts';
import type { Action, Decision, PlanStep, QueryCall, Trigger } from '../protocol/records.ts';
import type { Fields } from '../protocol/world.ts';
import { runInTurn } from './active-turn.ts';
import { NO_USAGE, TurnUsage, type Usage, type UsageSource } from './usage.ts';
import { isRecord } from './coerce.ts';
import { isImage, summarizeImage } from './images.ts';
import { renderContext, type ContextSources } from './context/render.ts';
import { findTool, parseInput, createQueryRunner, ToolError, type ToolRegistry } from './tool-registry.ts';

/** The configuration shared by all turns of one episode. */
export interface TurnConfig extends ToolRegistry {
  agentId: string;
  episode: number;
  deadlineMs: number;
  skills: SkillHost;
  getContextSources(): ContextSources;
}

type DecisionDetails = Parameters<Turn['report']>[0];

/** Ends a framework's loop after the action. It is expected, so it is not logged as the decision's error. */
export const ACTION_TAKEN_MESSAGE = 'The turn has its action, so no further model request is allowed.';

const MAX_QUERIES = 32;
const MAX_MISTAKES = 16;
const CHOICE_KEYS = ['tool', 'params', 'reason'];

/** The framework-independent turn: context, tools, and a latch for a single action. */
export class AgentTurn implements Turn {
  action: Action | undefined;
  #context: string | undefined;
  #abortController: AbortController | undefined;
  #details: DecisionDetails | undefined;
  #extraBriefing: string[] | undefined;
  #usage: TurnUsage | undefined;
  #isClosed = false;
  #isSkill = false;
  #settle: ((error?: string) => void) | undefined;
  readonly #queries: QueryCall[] = [];
  readonly #startTime = performance.now();

  constructor(
    private readonly config: TurnConfig,
    readonly observation: Observation,
    readonly trigger: Trigger,
  ) {}

  get agentId(): string {
    return this.config.agentId;
  }

  get episode(): number {
    return this.config.episode;
  }

  get queryTools(): readonly ToolSpec[] {
    return this.config.queries;
  }

  get actionTools(): readonly ToolSpec[] {
    return this.config.actions;
  }

  get skillTools(): readonly ToolSpec[] {
    return this.config.skills.tools;
  }

  get context(): string {
    return (this.#context ??= renderContext(this.observation, {
      ...this.config.getContextSources(),
      trigger: this.trigger,
      options: this.options,
      extraLines: this.#extraBriefing,
    }));
  }

  get options(): readonly PlanStep[] {
    return this.observation.body?.present === false ? [] : this.config.skills.listOptions();
  }

  addBriefing(lines: readonly string[]): void {
    this.#extraBriefing = (this.#extraBriefing ?? []).concat(lines);
    this.#context = undefined;
  }

  addLocations(hints: readonly LocationHint[]): void {
    this.config.skills.addLocations(structuredClone(hints));
  }

  get signal(): AbortSignal {
    return (this.#abortController ??= new AbortController()).signal;
  }

  get usage(): Usage {
    return this.#usage?.total ?? NO_USAGE;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  async query<Name extends string>(name: Name, input?: unknown): Promise<QueryResults[Name]> {
    if (this.#isClosed) throw new ToolError('This turn is over.');
    if (this.#queries.length >= MAX_QUERIES) {
      throw new ToolError(`This turn has used its ${MAX_QUERIES} queries. Choose an action now.`);
    }
    const call: QueryCall = { tool: name, input: input ?? {} };
    this.#queries.push(call);
    try {
      const runner = createQueryRunner(this.agentId, this.config.queries);
      // A query tool's own model calls do not count against the turn's reply limit.
      const result = await runInTurn(undefined, () => runner.query(name, input));
      call.result = isImage(result) ? summarizeImage(result) : result;
      // Cloned, so that an agent that mutates the result cannot modify memory's objects.
      return structuredClone(result) as QueryResults[Name];
    } catch (error) {
      call.error = getErrorMessage(error);
      throw error;
    }
  }

  act(choice: ActionChoice): void {
    if (this.#isClosed) throw new ToolError('This turn is over.');
    if (this.action)
      throw new ToolError(`Only one action is allowed per turn, and ${this.action.tool} was taken.`);
    this.action = this.#parseChoice(choice);
    this.#isSkill = !this.#findGameAction(choice);
  }

  previewAction(choice: ActionChoice): Action | SkillOutcome {
    if (this.#isClosed) throw new ToolError('This turn is over.');
    const action = this.#parseChoice(choice);
    return this.#findGameAction(choice) ? action : this.config.skills.preview(action);
  }

  #findGameAction({ tool }: ActionChoice): ToolSpec | undefined {
    return this.config.actions.find(({ name }) => name === tool);
  }

  #parseChoice(choice: ActionChoice): Action {
    const { tool, params } = choice;
    const { actions, skills } = this.config;
    const reason = typeof choice.reason === 'string' ? choice.reason : '';
    if (typeof tool !== 'string') throw createShapeError(choice);
    const gameAction = this.#findGameAction(choice);
    const skillStep = gameAction ? undefined : skills.parse(choice);
    if (skillStep) return { ...skillStep, reason };
    const spec = gameAction ?? findTool([...actions, ...skills.tools], tool, 'action');
    if (params === undefined && hasMisnamedParams(choice, spec)) throw createShapeError(choice);
    return { tool, params: parseInput(spec, params) as Fields, reason };
  }

  report(
    { tokens, model_calls: callCount, mistakes, ...rest }: DecisionDetails,
    source: UsageSource = 'agent',
  ): void {
    const details = Object.assign((this.#details ??= {}), rest) as DecisionDetails;
    if (tokens || callCount) {
      (this.#usage ??= new TurnUsage()).add(source, {
        model_calls: callCount ?? 1,
        // `||` also replaces NaN, which would disable the token budget.
        input_tokens: tokens?.input || 0,
        output_tokens: tokens?.output || 0,
      });
      details.tokens = { input: this.usage.input_tokens, output: this.usage.output_tokens };
      details.model_calls = this.usage.model_calls;
    }
    if (mistakes) details.mistakes = [...(details.mistakes ?? []), ...mistakes].slice(0, MAX_MISTAKES);
  }

  /** Runs the agent. A synchronous agent allocates no timer and no promise. */
  play(agent: Agent): Decision | Promise<Decision> {
    let result: ReturnType<Agent>;
    try {
      result = runInTurn(this, () => agent(this));
      if (!(result instanceof Promise)) return this.#buildDecision(this.#acceptChoice(result));
    } catch (error) {
      return this.#buildDecision(formatAgentError(error));
    }
    const pending = result;
    const { deadlineMs } = this.config;
    return new Promise((resolve) => {
      const timer = setTimeout(
        () => this.abandon(`no action within the deadline of ${deadlineMs} ms`),
        deadlineMs,
      );
      const settle = (this.#settle = (error) => {
        clearTimeout(timer);
        if (!this.#isClosed) resolve(this.#buildDecision(error));
      });
      pending
        .then((choice) => this.#acceptChoice(choice))
        .then(settle, (error: unknown) => settle(formatAgentError(error)));
    });
  }

  /** Stops waiting for the agent and aborts `signal`. */
  abandon(reason: string): void {
    if (this.#isClosed) return;
    this.#settle?.(reason);
    (this.#abortController ??= new AbortController()).abort(new Error(reason));
  }

  #acceptChoice(choice: ActionChoice | void): undefined {
    if (choice && !this.action) this.act(choice);
    if (!this.action) throw new Error('the agent returned no action');
  }

  #buildDecision(error: string | undefined): Decision {
    this.#isClosed = true;
    const decision: Decision = {
      action: this.action,
      error: this.action && error?.includes(ACTION_TAKEN_MESSAGE) ? undefined : error,
      context: this.#context,
      queries: this.#queries,
      latency_ms: round(performance.now() - this.#startTime),
    };
    if (this.#isSkill) decision.is_skill = true;
    return this.#details ? { ...decision, ...this.#details } : decision;
  }
}

function hasMisnamedParams(choice: ActionChoice, { schema }: ToolSpec): boolean {
  return (
    Object.keys(choice).some((key) => !CHOICE_KEYS.includes(key)) && Object.keys(schema.shape).length > 0
  );
}

function createShapeError(choice: unknown): ToolError {
  const actualShape = isRecord(choice) ? `{ ${Object.keys(choice).join(', ')} }` : `of type ${typeof choice}`;
  return new ToolError(`An action is { tool, params, reason }, and this one is ${actualShape}.`);
}

/** Appends the top stack frame to a TypeError or ReferenceError. */
function formatAgentError(error: unknown): string {
  const isProgrammingError = error instanceof TypeError || error instanceof ReferenceError;
  const frame = isProgrammingError ? /^\s+(at .*)$/m.exec(error.stack ?? '')?.[1] : undefined;
  return frame ? `${getErrorMessage(error)}, ${frame}` : getErrorMessage(error);
}
