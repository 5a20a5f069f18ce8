// Which button to press: the one that won from this screen, or else the way to the most promising untried one.
import { mean, rankBy, sum } from '../../common/lists.ts';
import type { ScreenState } from '../../memory/digest/control/transitions.ts';
import { getLayoutKey, getScreenKey, type Area, type Outcome } from '../../memory/transitions/area.ts';

const VALUE = { untried: 1, neverTried: 2, win: 2, loss: -3, knownLoss: -100, step: -0.01, repeat: -0.2 };
const MAX_DEPTH = 40;
const MAX_SCREENS = 500;
/** The lowest bar before a loss is taken for the agent's own if it is below this fraction. */
const MAX_OWN_BAR_AT_LOSS = 0.5;

function getButton({ action }: Outcome): string | undefined {
  return typeof action?.params.text === 'string' ? action.params.text : undefined;
}

function listOutcomes(area: Area, key: string): Outcome[] {
  const edges = [...(area.screenEdges.get(key)?.values() ?? [])];
  return edges.flatMap(({ outcomes }) => outcomes).filter((outcome) => getButton(outcome) !== undefined);
}

/** Undefined if every button is known to lead nowhere. */
export function chooseButton(
  area: Area,
  screen: ScreenState,
  episode: number,
): { text: string; hasWon: boolean } | undefined {
  const winning = findWinningButton(area, screen, episode);
  if (winning !== undefined) return { text: winning, hasWon: true };
  const values = new Map<string, number | undefined>();
  const rankButtons = (state: ScreenState, depth: number) => {
    values.set(getScreenKey(state), undefined);
    const outcomes = listOutcomes(area, getScreenKey(state));
    const similar = listOutcomes(area, getLayoutKey(state));
    const getGain = createGain(similar);
    const ranked = state.buttons.flatMap((text) => {
      const isOfButton = (outcome: Outcome) => getButton(outcome) === text;
      const last = outcomes.findLast(isOfButton);
      const value = last
        ? getTriedValue(last, getGain(last), depth)
        : getUntriedValue(similar.filter(isOfButton), getGain, episode);
      const repeatCount = outcomes.filter((it) => isOfButton(it) && it.episode === episode).length;
      return value === undefined ? [] : { text, value: value + VALUE.repeat * repeatCount };
    });
    return rankBy(ranked, ({ value }) => value);
  };
  const getTriedValue = ({ ending, to }: Outcome, gain: number, depth: number): number | undefined => {
    if (ending) return ending === 'win' ? VALUE.win : VALUE.knownLoss;
    if (!to.screen) return gain;
    const key = getScreenKey(to.screen);
    if (!values.has(key) && depth < MAX_DEPTH && values.size < MAX_SCREENS)
      values.set(key, rankButtons(to.screen, depth + 1)[0]?.value);
    const value = values.get(key);
    return value === undefined ? undefined : value + gain + VALUE.step;
  };
  const [best] = rankButtons(screen, 0);
  return best && { text: best.text, hasWon: false };
}

/** A screen may show twice in an episode with hidden state changed, so the presses of a win keep their order. */
function findWinningButton(area: Area, screen: ScreenState, episode: number): string | undefined {
  const outcomes = listOutcomes(area, getScreenKey(screen));
  const winEpisode = Math.max(...outcomes.filter(({ isWon }) => isWon).map((it) => it.episode));
  const failedEpisodes = new Set(
    outcomes.map((it) => it.episode).filter((it) => it > winEpisode && it !== episode),
  );
  if (failedEpisodes.size > 1) return undefined;
  const presses = outcomes.filter((it) => it.episode === winEpisode).sort((a, b) => a.tick - b.tick);
  const press = presses[outcomes.filter((it) => it.episode === episode).length];
  return press && getButton(press);
}

/** Progress is points, and bars that fall, except the agent's own. */
function createGain(similar: readonly Outcome[]): (outcome: Outcome) => number {
  const ownBars = new Set(
    similar.flatMap(({ ending, from }) => {
      const fractions = from.screen!.bars.map(([, fraction]) => fraction);
      const lowest = Math.min(...fractions);
      return ending === 'loss' && lowest < MAX_OWN_BAR_AT_LOSS ? fractions.indexOf(lowest) : [];
    }),
  );
  return ({ from, to, reward }) => {
    const isSameLayout = to.screen && getLayoutKey(to.screen) === getLayoutKey(from.screen!);
    const drops = from.screen!.bars.map(([, fraction], index) =>
      isSameLayout ? (fraction - to.screen!.bars[index]![1]) * (ownBars.has(index) ? -1 : 1) : 0,
    );
    return sum(drops) + Math.sign(reward) / 2;
  };
}

/** From what the same button did on similar screens. */
function getUntriedValue(
  similar: readonly Outcome[],
  getGain: (outcome: Outcome) => number,
  episode: number,
): number {
  if (similar.length === 0) return VALUE.neverTried;
  const getValue = (outcome: Outcome) => (outcome.ending ? VALUE[outcome.ending] : getGain(outcome));
  const idleCount = similar.filter((it) => it.episode === episode && getGain(it) === 0).length;
  return VALUE.untried + mean(similar.map(getValue)) + (VALUE.repeat * idleCount) / 4;
}
