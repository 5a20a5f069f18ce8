import { round } from '../../common/geometry.ts';
import type { RuleFacts } from './facts.ts';
import type { Harm } from './schemas.ts';

const LINKED_EPISODES = 10;
/** A warning is dropped after this many episodes of touching its source unharmed, or of not seeing one. */
const MAX_SAFE_CONTACTS = 2;
const MAX_MISSES = 5;

export function mergeHarms(
  known: readonly Harm[],
  facts: RuleFacts,
  episode: number,
  isFinished: boolean,
): Harm[] {
  const [harmless, encountered] = [new Set(facts.harmlessTypes), new Set(facts.encountered)];
  const harms = new Map<string, Harm>();
  for (const harm of known) {
    const { source, misses, safe_contacts: safeContacts = 0 } = harm;
    harms.set(source, {
      ...harm,
      ...(harmless.has(source) && { safe_contacts: safeContacts + 1 }),
      ...(misses !== undefined && { misses: encountered.has(source) ? 0 : misses + Number(isFinished) }),
    });
  }
  for (const { source, damage, isFatal, isVisible } of facts.harms) {
    const previous = harms.get(source);
    harms.set(source, {
      source,
      damage: round((previous?.damage ?? 0) + damage),
      deaths: (previous?.deaths ?? 0) + Number(isFatal),
      times: (previous?.times ?? 0) + 1,
      episodes: [...(previous?.episodes ?? []), episode].slice(-LINKED_EPISODES),
      ...(isVisible && { misses: 0 }),
    });
  }
  return [...harms.values()].filter(
    ({ safe_contacts: safeContacts = 0, misses = 0 }) =>
      safeContacts < MAX_SAFE_CONTACTS && misses < MAX_MISSES,
  );
}
