import type { Position } from '../../common/geometry.ts';
import { EpisodeDigest } from '../../memory/digest/digest.ts';
import { EffectStore } from '../../memory/effects/store.ts';
import { describeContacts, describeInputs } from '../../memory/effects/text.ts';
import type { EpisodeSummary } from '../../memory/episodic/schemas.ts';
import { summarize } from '../../memory/episodic/summary.ts';
import { Notebook } from '../../memory/notes/notebook.ts';
import { NoteStore, type Note } from '../../memory/notes/store.ts';
import type { Fact } from '../../memory/query/fact-source.ts';
import { getCellSize } from '../../memory/spatial/coverage.ts';
import { createMapKnowledge, matchEpisode } from '../../memory/spatial/places.ts';
import type { MapKnowledge, Place } from '../../memory/spatial/schemas.ts';
import { SpatialStore } from '../../memory/spatial/store.ts';
import { createScenarioKnowledge } from '../../memory/strategy/knowledge.ts';
import type { ScenarioKnowledge, StrategyNote } from '../../memory/strategy/schemas.ts';
import { StrategyStore } from '../../memory/strategy/store.ts';
import { TransitionStore } from '../../memory/transitions/store.ts';
import { describeWin } from '../../memory/transitions/win.ts';
import type { EpisodeRow, History } from './history.ts';
import {
  listKnownAreas,
  listKnownPlaces,
  listLearnedKinds,
  type KnownArea,
  type KnownPlace,
} from './routes.ts';

export interface Beliefs {
  /** Absent until the agent has finished an episode on this map. */
  map?: Omit<MapKnowledge, 'places'> & {
    cell: number;
    places: KnownPlace[];
    areas: KnownArea[];
    learnedKinds: ReturnType<typeof listLearnedKinds>;
  };
  /** Set if an episode that led up to it has expired or lost its log. */
  partial: boolean;
}

async function countPlayed(
  history: History,
  episode: number,
  matches: (row: EpisodeRow) => boolean,
): Promise<number> {
  const { rows } = await history.refresh();
  return rows.filter((row) => row.episode <= episode && row.ticks > 0 && matches(row)).length;
}

/** What the agent believed of a map once it had played up to `episode`. */
export async function getBeliefsAfter(history: History, episode: number, name: string): Promise<Beliefs> {
  if (!history.read) return { partial: false };
  const map = await history.read(SpatialStore, ({ maps }) => maps.get(name, episode));
  const playedCount = await countPlayed(history, episode, (row) => row.map === name);
  const { rows } = await history.refresh();
  const scenario = rows.findLast((row) => row.map === name && row.episode <= episode)?.scenario ?? '';
  const learnedKinds = listLearnedKinds(
    await history.read(EffectStore, ({ scenarios }) => scenarios.get(scenario, episode)),
  );
  const known = await history.read(TransitionStore, (store) => {
    if (!map) return undefined;
    const experience = store.getExperience(name, episode);
    const places = listKnownPlaces(map.places, experience, new Map(learnedKinds));
    return { ...map, cell: getCellSize(map.scale), places, learnedKinds, areas: listKnownAreas(experience) };
  });
  return { map: known, partial: playedCount > (map?.episodes ?? 0) };
}

export interface Learned {
  knowledge: Omit<ScenarioKnowledge, 'trials'>;
  partial: boolean;
}

export async function getKnowledgeAfter(
  history: History,
  episode: number,
  scenario: string,
): Promise<Learned> {
  const stored = await history.read?.(StrategyStore, ({ scenarios }) => scenarios.get(scenario, episode));
  const { trials: _, ...knowledge } = stored ?? createScenarioKnowledge(scenario);
  const isMissing = history.read !== undefined && !stored;
  return {
    knowledge,
    partial: isMissing && (await countPlayed(history, episode, (row) => row.scenario === scenario)) > 0,
  };
}

export interface Facts {
  /** The most recently changed is first. */
  notes: Note[];
  contacts: Fact[];
  inputs: Fact[];
  /** The sequence that won on the map, if there is one. */
  wins: Fact[];
}

export async function getFactsAfter(
  history: History,
  { episode, scenario, map }: Pick<EpisodeRow, 'episode' | 'scenario' | 'map'>,
): Promise<Facts> {
  if (!history.read) return { notes: [], contacts: [], inputs: [], wins: [] };
  const notes = await history.read(NoteStore, (store) => {
    const entries = store.log.read().filter((entry) => entry.episode <= episode);
    return new Notebook(undefined, entries).list(scenario).map((note) => store.addResults(note, episode));
  });
  const effects = await history.read(EffectStore, ({ scenarios }) => scenarios.get(scenario, episode));
  const wins = await history.read(TransitionStore, (store) => {
    const { win, isWinInDoubt, episodesSinceWin } = store.getExperience(map, episode);
    const doubt = isWinInDoubt ? ` The ${episodesSinceWin} episodes since the last win were not won.` : '';
    return win ? [{ text: describeWin(win) + doubt, episode: win.episode, tick: win.ticks }] : [];
  });
  return {
    notes: notes.reverse(),
    contacts: effects ? describeContacts(effects) : [],
    inputs: effects ? describeInputs(effects) : [],
    wins,
  };
}

export interface PlaceChange {
  change: 'discovered' | 'doubted' | 'forgotten';
  type: string;
  position: Position;
  /** The confidence before and after. */
  from?: number;
  to?: number;
}

export interface Changes {
  reflection: EpisodeSummary['reflection'];
  worldChanged: boolean;
  placesConfirmed: number;
  places: PlaceChange[];
  notes: { change: 'new' | 'confirmed' | 'doubted' | 'dropped'; text: string }[];
  partial: boolean;
}

/** How one finished episode changed what the agent knows. Obstacles are left out, since they are numerous. */
export async function getEpisodeChanges(history: History, episode: number): Promise<Changes> {
  const digest = EpisodeDigest.fromRecords(await history.readLog(episode));
  const { map, scenario } = digest.start;
  const before = await getBeliefsAfter(history, episode - 1, map);
  const known = before.map ?? createMapKnowledge(digest);
  // A place that was not found again has not moved.
  const getKey = ({ type, first_seen: firstSeen, position }: Place) =>
    JSON.stringify([type, firstSeen, position]);
  const after = new Map(
    (await getBeliefsAfter(history, episode, map)).map?.places.map((it) => [getKey(it), it]),
  );
  const { matcher, discovered } = matchEpisode(known, digest);
  const isShown = ({ kind }: { kind: string }) => kind !== 'obstacle';

  const places = discovered
    .filter(isShown)
    .map(({ type, position }): PlaceChange => ({ change: 'discovered', type, position }));
  for (const place of known.places.filter((it) => isShown(it) && !matcher.found.has(it))) {
    const { type, position, confidence: from } = place;
    const to = after.get(getKey(place))?.confidence;
    if (to === undefined) places.push({ change: 'forgotten', type, position, from });
    else if (matcher.isMissing(place) || matcher.changedTypes.has(type))
      places.push({ change: 'doubted', type, position, from, to });
  }

  const getNotesAfter = async (last: number) =>
    (await getKnowledgeAfter(history, last, scenario)).knowledge.strategies;
  return {
    reflection: summarize(digest).reflection,
    worldChanged: matcher.changedTypes.size > 0,
    placesConfirmed: [...matcher.found.keys()].filter(isShown).length,
    places,
    notes: diffNotes(await getNotesAfter(episode - 1), await getNotesAfter(episode)),
    partial: before.partial,
  };
}

/** A note keeps its identity while its figures change. The one about a procedure has neither field. */
function getNoteKey({ habit, source }: StrategyNote): string {
  return JSON.stringify([habit, source]);
}

function diffNotes(before: StrategyNote[], after: StrategyNote[]): Changes['notes'] {
  const earlier = new Map(before.map((note) => [getNoteKey(note), note]));
  const changes: Changes['notes'] = [];
  for (const note of after) {
    const previous = earlier.get(getNoteKey(note));
    earlier.delete(getNoteKey(note));
    if (previous?.status === note.status) continue;
    const change = !previous ? 'new' : note.status === 'confirmed' ? 'confirmed' : 'doubted';
    changes.push({ change, text: note.text });
  }
  return [...changes, ...Array.from(earlier.values(), ({ text }) => ({ change: 'dropped' as const, text }))];
}
