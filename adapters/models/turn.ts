// A model's turn, independent of the framework: coercion, validation and limits for its replies.
import { coerceToSchema, isRecord } from '../../agent/coerce.ts';
import type { Agent, Turn } from '../../agent/contract.ts';
import { isImage, type ImageResult } from '../../agent/images.ts';
import { formatQueryResult, truncateText } from '../../agent/result-text.ts';
import { findTool, ToolError } from '../../agent/tool-registry.ts';
import { ACTION_TAKEN_MESSAGE } from '../../agent/turn.ts';
import { BUDGET_EXHAUSTED, processBudget } from '../../agent/usage.ts';
import { getErrorMessage } from '../../common/errors.ts';
import { restoreParameterNames } from './parameter-names.ts';
import { findTextToolCalls } from './text-tool-calls.ts';
import { getDeclaredTools, listActions, type ToolLists } from './tools.ts';

/** Constant, so that providers can cache it together with the tools. */
export const INSTRUCTIONS =
  'You are playing a game. Read the situation, then call exactly one action tool, with a short reason. ' +
  'Prefer the Options listed, or a plan of them: they run until done and avoid known hazards.';

/** A tool's result in place of an image. Most APIs accept an image only in a user message. */
export const IMAGE_NOTICE = 'The image follows.';

/** Starts a fallback's reason when the agent threw, as it does for a failed request. */
export const AGENT_FAILED = 'the agent failed';
const NO_VALID_ACTION = 'the model took no valid action';

/** The part of a turn that a tool call requires. */
export type ToolHost = ToolLists &
  Pick<Turn, 'query' | 'act' | 'report'> &
  Partial<Pick<Turn, 'observation' | 'previewAction'>>;

export interface TurnLimits {
  /** Replies from the model. */
  replies: number;
  /** Replies that contain no tool call. */
  proseReplies: number;
  queries: number;
  /** The length of one query result, and of all of them together. */
  resultChars: number;
  totalResultChars: number;
}

/** With these, a whole turn fits a context of 4,096 tokens. */
export const DEFAULT_LIMITS: Readonly<TurnLimits> = {
  replies: 6,
  proseReplies: 2,
  queries: 4,
  resultChars: 1500,
  totalResultChars: 3600,
};

const MIN_RESULT_CHARS = 300;
export const MAX_QUOTED_CHARS = 200;
const TRUNCATED_MESSAGE =
  'the reply was truncated at the token limit; increase --max-reply-tokens or lower --thinking';

interface TurnState {
  /** Counts down, except `replies`, which is compared with the turn's usage. */
  remaining: TurnLimits;
  /** Why the latest reply is incomplete, if it is. */
  stopError?: string;
  image?: ImageResult;
}

const turnStates = new WeakMap<ToolHost, TurnState>();
const getState = (turn: ToolHost) =>
  turnStates.getOrInsertComputed(turn, () => ({ remaining: { ...DEFAULT_LIMITS } }));

/** Overrides the limits of one turn. Call it before the first model request. */
export function setLimits(turn: ToolHost, limits: Partial<TurnLimits>): void {
  getState(turn).remaining = { ...DEFAULT_LIMITS, ...limits };
}

/** Counts model replies and their tokens. */
export function countReply(turn: Turn, input = 0, output = 0, replyCount = 1): void {
  turn.report({ tokens: { input, output }, model_calls: replyCount });
}

/** Records why the latest reply ended. Accepts the stop reasons of every provider. */
export function recordStopReason(turn: Turn, stopReason: string): void {
  const isTruncated = /^(length|max_(output_)?tokens|model_context_window_exceeded)$/i.test(stopReason);
  const filterError = /^(refusal|content.filter)$/i.test(stopReason)
    ? `the provider stopped the reply (${stopReason})`
    : undefined;
  getState(turn).stopError = isTruncated ? TRUNCATED_MESSAGE : filterError;
}

/** The latest image that a query tool returned to the model in this turn. */
export function getImage(turn: ToolHost): ImageResult | undefined {
  return getState(turn).image;
}

export function getRemainingReplies(turn: Turn): number {
  return getState(turn).remaining.replies - turn.usage.model_calls;
}

/** True if the next reply without an action would be the model's last. */
export function isLastAttempt(turn: Turn): boolean {
  return getRemainingReplies(turn) <= 1 || getState(turn).remaining.proseReplies <= 1;
}

function hasReachedReplyLimit(turn: Turn): boolean {
  return getRemainingReplies(turn) <= 0 || getState(turn).remaining.proseReplies <= 0;
}

/** Returns why no further model request is allowed, or undefined if one is. */
export function getRequestDenial(turn: Turn | undefined): string | undefined {
  if (turn?.action) return ACTION_TAKEN_MESSAGE;
  if (processBudget.isExhausted) return BUDGET_EXHAUSTED;
  if (turn?.signal.aborted) return 'the turn is over';
  return turn && hasReachedReplyLimit(turn) ? `${NO_VALID_ACTION} within the turn's reply limit` : undefined;
}

/** True once the turn has an action or has reached a limit. */
export function isSettled(turn: Turn): boolean {
  return getRequestDenial(turn) !== undefined;
}

/** After the action, only a write to memory in the same reply still runs. */
export function isCallAllowed(turn: Turn, name: string): boolean {
  return !turn.action || turn.queryTools.some((tool) => tool.name === name && tool.isWrite);
}

/** Runs a model's tool call and returns the text for the model. An invalid call returns "Error: …". */
export async function callTool(turn: ToolHost, name: string, rawInput: unknown): Promise<string> {
  try {
    const { kind, parameters } = findTool(getDeclaredTools(turn), name, 'tool');
    const coerce = (value: unknown) => coerceToSchema(value, parameters, turn.observation?.position.y);
    // The first pass parses objects that were sent as JSON text, so that their keys can be restored.
    const input = coerce(restoreParameterNames(coerce(rawInput || {}), parameters));
    if (!isRecord(input)) throw new ToolError(`The input for ${name} must be a JSON object. Call it again.`);
    if (kind === 'query') return await runQuery(turn, name, input);
    const choice = {
      tool: name,
      params: input,
      reason: typeof input.reason === 'string' ? input.reason : '',
    };
    // A skill that would end at once is refused, so that correcting it costs no game time.
    const preview = turn.previewAction?.(choice);
    if (preview && 'status' in preview) throw new ToolError(`${name} would do nothing. ${preview.reason}`);
    turn.act(choice);
    return `${name} was sent to the game. Your turn is over.`;
  } catch (error) {
    turn.report({ mistakes: [getErrorMessage(error)] });
    return `Error: ${getErrorMessage(error)}`;
  }
}

async function runQuery(turn: ToolHost, name: string, input: unknown): Promise<string> {
  const { remaining } = getState(turn);
  const assertWithinLimit = (isWithinLimit: boolean) => {
    if (!isWithinLimit) throw new ToolError(`This turn has no queries left. ${buildActionPrompt(turn)}`);
  };
  assertWithinLimit(remaining.queries-- > 0);
  const result = await turn.query(name, input);
  if (isImage(result)) {
    getState(turn).image = result;
    return IMAGE_NOTICE;
  }
  assertWithinLimit(remaining.totalResultChars >= MIN_RESULT_CHARS);
  const text = formatQueryResult(result, Math.min(remaining.resultChars, remaining.totalResultChars));
  remaining.totalResultChars -= text.length;
  return text;
}

/** Handles a reply with no tool call: runs the calls written in its text, and returns the next prompt. */
export async function answerText(turn: Turn, text: string): Promise<string> {
  if (turn.action) return 'Your turn is over.';
  const { remaining, stopError } = getState(turn);
  const names = getDeclaredTools(turn).map(({ name }) => name);
  const results: string[] = [];
  // An incomplete reply may be reasoning that never reached its closing tag.
  for (const { name, input } of stopError ? [] : findTextToolCalls(text, names)) {
    if (isCallAllowed(turn, name)) results.push(`${name}: ${await callTool(turn, name, input)}`);
  }
  if (results.length === 0) {
    remaining.proseReplies--;
    turn.report({
      mistakes: [stopError ?? `No tool call in the reply: "${truncateText(text, MAX_QUOTED_CHARS)}"`],
    });
  }
  return [...results, buildActionPrompt(turn)].join('\n');
}

export function buildActionPrompt(turn: ToolHost): string {
  return `Call one action tool now: ${listActions(turn)
    .map(({ name }) => name)
    .join(', ')}.`;
}

/** Runs `fallbackAgent` when `agent` fails or takes no action, and marks the decision as a fallback. */
export function withFallback(agent: Agent, fallbackAgent: Agent): Agent {
  return async (turn) => {
    let failure: string | undefined;
    try {
      const choice = await agent(turn);
      if (choice && !turn.action) turn.act(choice);
    } catch (error) {
      if (turn.action || turn.signal.aborted) throw error;
      if (!hasReachedReplyLimit(turn)) failure = `${AGENT_FAILED}: ${getErrorMessage(error)}`;
    }
    if (turn.action || turn.signal.aborted) return undefined;
    processBudget.assertRemaining();
    const { stopError } = getState(turn);
    turn.report({ fallback: failure ?? (stopError ? `${NO_VALID_ACTION}: ${stopError}` : NO_VALID_ACTION) });
    return fallbackAgent(turn);
  };
}
