import { formatPosition, round } from '../../common/geometry.ts';
import { plural, sum } from '../../common/lists.ts';
import { estimateTokens } from '../../common/tokens.ts';
import type { Observation, VisibleObject } from '../../protocol/observation.ts';
import type { PlanStep, Trigger } from '../../protocol/records.ts';
import { formatCounts, surplus, type GameEvent, type Recipe } from '../../protocol/world.ts';
import { formatStep, formatValue, toSingleLine, truncateText } from '../result-text.ts';
import type { PastDecision } from './history.ts';
import {
  DEFAULT_CONTEXT_TOKENS,
  flattenBriefing,
  MEMORY_HEADING,
  selectLines,
  type Briefing,
  type ContextLine,
} from './lines.ts';
import { describeBody, describeScreen, describeTerrain, SCREEN_HEADING } from './senses.ts';
import { describeView, getViewHeading } from './view.ts';

/** What the context needs besides the observation. */
export interface ContextSources {
  tokenBudget?: number;
  briefing?: Briefing;
  /** Oldest first. */
  decisions?: readonly PastDecision[];
  /** Whether the object was first seen after `tick`. */
  isNewSince?: (object: VisibleObject, tick: number) => boolean;
}

export interface ContextInput extends ContextSources {
  trigger: Trigger;
  /** Skills that make sense now. */
  options?: readonly PlanStep[];
  /** The agent's own briefing lines, which are outside the budget. */
  extraLines?: readonly string[];
}

/** Characters for each token of the budget. */
const CHAR_LIMITS = { line: 1.5, fields: 0.6 };
/** For a short goal, line breaks and the counts of omitted lines. */
const RESERVED_TOKENS = 50;
const MIN_LINE_TOKENS = 8;
const MAX_REASON_CHARS = 120;
const HEADINGS = { events: 'Just happened:', history: 'My recent decisions:' };

const TRIGGER_TEXTS: Record<Trigger, string> = {
  start: 'the episode has begun',
  completion: 'the last action ended',
  sighting: 'something new is in view',
  event: 'something happened',
  interval: 'time has passed',
};

/** The observation and a briefing as a model reads them. The goal comes first, and is never cut. */
export function renderContext(observation: Observation, input: ContextInput): string {
  const {
    tokenBudget = DEFAULT_CONTEXT_TOKENS,
    briefing = [],
    decisions = [],
    options = [],
    extraLines = [],
  } = input;
  const getCharLimit = (part: keyof typeof CHAR_LIMITS) =>
    Math.round(CHAR_LIMITS[part] * Math.max(tokenBudget, DEFAULT_CONTEXT_TOKENS));
  // Whatever a game puts in a name or an event, it stays within its one line.
  const toLine = (text: string) => toSingleLine(truncateText(text, getCharLimit('line')));
  const status = describeStatus(observation, input, getCharLimit('fields')).map(toLine);
  const optionLines = options.length > 0 ? [toLine(`Options: ${options.map(formatStep).join(' | ')}`)] : [];
  const previousTick = decisions.at(-1)?.tick;
  const events = describeEvents(observation.events);
  const screenLines = describeScreen(observation.screen);
  const lines = [
    ...describeHistory(decisions),
    ...events,
    ...screenLines,
    ...describeView(observation, {
      isNew: (object) => previousTick !== undefined && input.isNewSince?.(object, previousTick) === true,
      maxFieldChars: getCharLimit('fields'),
      maxCount: tokenBudget / MIN_LINE_TOKENS,
    }),
    ...flattenBriefing(briefing),
  ].map((line) => ({ ...line, text: toLine(line.text) }));
  const listBudget = Math.max(
    tokenBudget - RESERVED_TOKENS - estimateTokens([...status, ...optionLines].join(' ')),
    tokenBudget / 2,
  );
  const selected = selectLines(lines, listBudget);

  const viewHeading = getViewHeading(observation);
  const sections = new Map<string, string[]>(
    [HEADINGS.history, HEADINGS.events, SCREEN_HEADING, viewHeading, MEMORY_HEADING].map((heading) => [
      heading,
      [],
    ]),
  );
  for (const line of lines)
    if (selected.has(line)) sections.getOrInsert(line.heading ?? MEMORY_HEADING, []).push(line.text);
  const addOmissionNote = (heading: string, total: number, noun: string) => {
    const omittedCount = total - sections.get(heading)!.length;
    if (omittedCount > 0) sections.get(heading)!.push(`and ${plural(omittedCount, `more ${noun}`)}`);
  };
  addOmissionNote(HEADINGS.events, events.length, 'event');
  addOmissionNote(SCREEN_HEADING, screenLines.length, 'item');
  addOmissionNote(viewHeading, observation.visible.length, 'object');
  sections.get(MEMORY_HEADING)!.push(...extraLines.map(toLine));
  const body = [...sections].flatMap(([heading, items]) => {
    if (items.length > 0) return [heading, ...items.map((text) => `- ${text}`)];
    return heading === viewHeading && observation.body?.present !== false ? `${heading} nothing.` : [];
  });
  return [
    `Goal: ${toSingleLine(observation.goal)}`,
    ...status,
    ...describeTerrain(observation),
    ...body,
    ...optionLines,
  ].join('\n');
}

function describeStatus(observation: Observation, input: ContextInput, maxFieldChars: number): string[] {
  const {
    needs,
    inventory,
    tick,
    max_ticks: maxTicks,
    position,
    health,
    body,
    fields,
    recipes,
    plan,
  } = observation;
  const { current_action: current, last_result: result } = observation;
  // A game that shows its own bars may never set the agent's health.
  const hasHealth = !observation.screen?.bars.length || health !== observation.max_health;
  const missing = formatCounts(surplus(needs, inventory));
  const cause =
    plan?.status === 'stopped'
      ? `the plan stopped. ${plan.reason}`
      : `${TRIGGER_TEXTS[plan ? 'completion' : input.trigger]}.`;
  return [
    // What rarely changes comes first, for a provider's prefix cache.
    describeMap(observation),
    recipes.length > 0 && `Recipes: ${recipes.map(describeRecipe).join('; ')}`,
    `Asked because ${cause}`,
    `Tick ${tick}${maxTicks ? ` of ${maxTicks}` : ''}. ${body?.present === false ? '' : `At ${formatPosition(position)}. `}${hasHealth ? `Health ${round(health, 1)}. ` : ''}Score ${round(observation.score, 1)}.`,
    describeBody(observation),
    `Inventory: ${formatCounts(inventory) || 'empty'}.${missing && ` Still needed: ${missing}.`}`,
    describeChanges(observation, input.decisions?.at(-1)),
    Object.keys(fields).length > 0 && `Status: ${formatValue(fields, maxFieldChars)}`,
    current && !plan && `Doing: ${formatStep(current)}`,
    result && `Last action: ${formatStep(result)} ${describeResult(result)}`,
    plan && plan.remaining.length > 0 && `Rest of the plan: ${plan.remaining.map(formatStep).join('; ')}`,
  ].filter((line) => typeof line === 'string');
}

function describeMap({ bounds, perspective }: Observation): string | undefined {
  const extent =
    bounds &&
    `x ${round(bounds.min.x)} to ${round(bounds.max.x)}, z ${round(bounds.min.z)} to ${round(bounds.max.z)}; `;
  if (perspective === 'side_view')
    return `Map: ${extent ?? ''}seen from the side, so +x is right and +z is down.`;
  return extent && `Map: ${extent}north is -z.`;
}

function describeChanges(
  { inventory, health }: Observation,
  previous: PastDecision | undefined,
): string | undefined {
  if (!previous) return undefined;
  const [gained, spent] = [
    surplus(inventory, previous.inventory),
    surplus(previous.inventory, inventory),
  ].map(formatCounts);
  const healthChange = round(health - previous.health, 1);
  const changes = [
    gained && `gained ${gained}`,
    spent && `used ${spent}`,
    healthChange && `health ${healthChange > 0 ? '+' : ''}${healthChange}`,
  ].filter(Boolean);
  return changes.length > 0 ? `Since tick ${previous.tick}: ${changes.join('; ')}.` : undefined;
}

function describeResult({ status, reason }: NonNullable<PastDecision['result']>): string {
  return reason ? `${status}: ${reason}` : status;
}

function describeRecipe({ item, inputs, station, description }: Recipe): string {
  const from = inputs ? `from ${formatCounts(inputs)}` : 'from unknown inputs';
  return `${item} ${from}${station ? ` at a ${station}` : ''}${description ? ` (${description})` : ''}`;
}

/** The latest decision's result is in the status lines already. */
function describeHistory(decisions: readonly PastDecision[]): ContextLine[] {
  return decisions.map(({ tick, action, result }, index) => {
    const age = decisions.length - 1 - index;
    const reason = action.reason && ` ("${truncateText(action.reason, MAX_REASON_CHARS)}")`;
    const ending = age > 0 && result ? `, ${describeResult(result)}` : '';
    return {
      text: `tick ${tick}: ${formatStep(action)}${reason}${ending}`,
      rank: 0.5 + 1.5 * age,
      heading: HEADINGS.history,
    };
  });
}

function describeEvents(events: readonly GameEvent[]): ContextLine[] {
  const groups = Map.groupBy(
    events,
    ({ event, source, text }) => text ?? `${event}${source ? ` from ${source}` : ''}`,
  );
  return [...groups].map(([text, group], index) => {
    const amount = sum(group.map((event) => event.amount ?? 0));
    const rank = 0.2 * (groups.size - 1 - index);
    return { text: amount ? `${text}, ${round(amount, 1)}` : text, rank, heading: HEADINGS.events };
  });
}
