// The names that a game has shown the agent. No other word of a game is known anywhere.
import { splitWords, stemWord } from '../../common/words.ts';
import { forEachYielding } from '../../common/yielding.ts';
import { EVENT_KINDS } from '../history/facts.ts';
import type { History } from '../history/history.ts';
import type { Signature } from '../history/series.ts';
import { loadHistory } from '../history/store.ts';
import type { MemoryView } from '../store/projection.ts';
import { listFacts } from './fact-source.ts';
import { getMapQueries } from './place-source.ts';
import { listRecipes } from './strategy-sources.ts';

/** `word` is a word of the game's messages, and `goal_word` one of its goal. */
export type EntityRole = 'type' | 'object' | 'action' | 'input' | 'event' | 'scenario' | 'word' | 'goal_word';

export interface Entity {
  role: EntityRole;
  name: string;
  /** Of an object. */
  type?: string;
  /** Of an action: the first word of its description. */
  verb?: string;
  /** Such as `is_hazard`, `is_craftable` or, for a word, `in_failed`. */
  traits: Set<string>;
}

export const MAX_SCENARIOS = 20;
const IDENTIFIER = /\p{L}+_?\d+/gu;
const TRAIT_BY_KIND: Record<string, string> = {
  collected: 'is_collected',
  crafted: 'is_craftable',
  hurt: 'is_hazard',
  died: 'is_hazard',
};
const vocabularies = new WeakMap<History, Map<string | undefined, Promise<Vocabulary>>>();

/** "Gem7", "gem_7" and "gem 7" have the same words. */
export function splitName(text: string): string[] {
  return splitWords(text.replace(/(?<=\p{L})(?=\d)|(?<=\d)(?=\p{L})/gu, ' '));
}

export class Vocabulary {
  /** By `role name`. */
  readonly entities = new Map<string, Entity>();
  /** The game's own words for how its episodes ended. */
  readonly endings = new Set<string>();
  readonly #byKey = new Map<string, Set<Entity>>();

  /** Ignores case, word endings and the spaces between `words`. */
  find(words: readonly string[]): Entity[] {
    return [...new Set(getKeys(words).flatMap((key) => [...(this.#byKey.get(key) ?? [])]))];
  }

  list(role: EntityRole): Entity[] {
    return [...this.entities.values()].filter((entity) => entity.role === role);
  }

  add(role: EntityRole, name: string, ...traits: (string | undefined)[]): Entity {
    const entity = this.entities.getOrInsertComputed(`${role} ${name}`, () => {
      const added = { role, name, traits: new Set<string>() };
      for (const key of getKeys(splitName(name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' '))))
        this.#byKey.getOrInsert(key, new Set()).add(added);
      return added;
    });
    for (const trait of traits) if (trait) entity.traits.add(trait);
    return entity;
  }
}

function getKeys(words: readonly string[]): string[] {
  return [stemWord(words.join('')), words.map((word) => stemWord(word)).join('')];
}

/** With `map`, the places are those of that map, and not of each scenario's latest. */
export async function loadVocabulary(view: MemoryView, map?: string): Promise<Vocabulary> {
  const history = await loadHistory(view);
  return vocabularies
    .getOrInsert(history, new Map())
    .getOrInsertComputed(map, () => buildVocabulary(view, history, map));
}

async function buildVocabulary(view: MemoryView, history: History, map?: string): Promise<Vocabulary> {
  const vocabulary = new Vocabulary();
  for (const [index, scenario] of [...history.listScenarios().keys()].entries()) {
    vocabulary.add('scenario', scenario);
    if (index >= MAX_SCENARIOS) continue;
    const facts = history.findLatestFacts(scenario)!;
    for (const [name, verb] of facts.actions) vocabulary.add('action', name).verb ??= verb.toLowerCase();
    for (const word of splitWords(facts.goal)) vocabulary.add('goal_word', word);
    for (const item of Object.keys(facts.needs)) vocabulary.add('type', item, 'is_needed');
    for (const { item, inputs, station } of listRecipes(view, scenario)) {
      vocabulary.add('type', item, 'is_craftable');
      for (const input of Object.keys(inputs)) vocabulary.add('type', input, 'is_input');
      if (station) vocabulary.add('type', station, 'is_station');
    }
    const scope = { scenario, map: map ?? facts.map };
    for (const { subject } of listFacts(view, 'contact_effect', scope))
      if (subject) vocabulary.add('type', subject, 'has_contact_effect');
    for (const { subject } of listFacts(view, 'input_effect', scope))
      if (subject) vocabulary.add('input', subject);
    const spatial = getMapQueries(view, scope.map);
    for (const { type, kind } of spatial.map?.movers ?? []) vocabulary.add('type', type, `is_${kind}`);
    await forEachYielding([...spatial.getIndex().all, ...spatial.listVisibleMovers()], (place) => {
      vocabulary.add('type', place.type, `is_${place.kind}`, 'has_place');
      for (const name of place.names) vocabulary.add('object', name, `is_${place.kind}`).type = place.type;
    });
  }
  const series = [...EVENT_KINDS, 'cause'].flatMap((kind) => history.listSeries(kind));
  await forEachYielding(series, ({ signature }) => addSignature(vocabulary, signature), 20);
  return vocabulary;
}

function addSignature(vocabulary: Vocabulary, signature: Signature): void {
  const { kind, subject, target, target_type: type, message = '' } = signature;
  if (kind === 'failed' || kind === 'acted') vocabulary.add('action', subject);
  else if (kind === 'event') vocabulary.add('event', subject);
  else if (kind !== 'cause' && kind !== 'healed') vocabulary.add('type', subject, TRAIT_BY_KIND[kind]);
  if (kind === 'cause' && message) vocabulary.endings.add(message);
  if (target && (type || !target.includes(' '))) vocabulary.add('object', target, 'is_target').type ??= type;
  for (const word of [...splitWords(message), ...(message.match(IDENTIFIER) ?? [])])
    if (/\p{L}/u.test(word)) vocabulary.add('word', word, `in_${kind}`);
}
