import { EpisodeDigest } from '../../../memory/digest/digest.ts';
import { listEvents } from '../../../memory/digest/events.ts';
import { createMapKnowledge, matchEpisode, mergePlaces } from '../../../memory/spatial/places.ts';
import { readEpisodeLog } from '../../../memory/log/files.ts';
import { listLoggedEpisodes, getLogPath } from '../../../memory/log/files.ts';
import { createScenarioKnowledge, mergeScenarioKnowledge } from '../../../memory/strategy/knowledge.ts';
import { distance } from '../../../common/geometry.ts';
import { sum } from '../../../common/lists.ts';

async function readDigests(directory) {
  const logs = (await listLoggedEpisodes(directory)).map((episode) =>
    readEpisodeLog(getLogPath(directory, episode)),
  );
  return (await Promise.all(logs)).map((records) => EpisodeDigest.fromRecords(records));
}

export async function countRepeatedDeaths(directories) {
  const counts = { all: 0, repeated: 0 };
  for (const directory of directories) {
    const deaths = (await readDigests(directory))
      .flatMap((digest) => listEvents(digest))
      .filter(({ kind }) => kind === 'died');
    counts.all += deaths.length;
    counts.repeated += deaths.filter((death, index) =>
      deaths.slice(0, index).some(({ position }) => distance(position, death.position) < 1),
    ).length;
  }
  return counts;
}

/** Each remembered place that the agent then had in view: its stored confidence, and whether it was there. */
export async function listPlaceChecks(directories) {
  const checks = [];
  for (const directory of directories) {
    let known;
    for (const digest of await readDigests(directory)) {
      known ??= createMapKnowledge(digest);
      const { matcher } = matchEpisode(known, digest);
      for (const place of matcher.listChecked()) {
        checks.push({ ...place, episode: digest.start.episode, there: Number(matcher.found.has(place)) });
      }
      known = mergePlaces(known, digest);
    }
  }
  return checks;
}

/**
 * Expected calibration error in ten bins.
 * It is the worst of the kinds, so that trees, which never move, cannot flatter resources.
 */
export function computeCalibrationError(checks) {
  const errors = Array.from(Map.groupBy(checks, ({ kind }) => kind).values(), (ofKind) => {
    const bins = [...Map.groupBy(ofKind, ({ confidence }) => Math.floor(confidence * 10)).values()];
    return (
      sum(bins.map((bin) => Math.abs(sum(bin.map(({ there, confidence }) => there - confidence))))) /
      ofKind.length
    );
  });
  return Math.max(...errors);
}

/** The share of runs in which crafting `item` was confirmed after any episode, with an effect that counts. */
export async function getConfirmedFraction(directories, item, counts) {
  let runs = 0;
  for (const directory of directories) {
    let knowledge = createScenarioKnowledge('foraging');
    let map;
    const verdicts = (await readDigests(directory)).map((digest) => {
      map = mergePlaces(map ?? createMapKnowledge(digest), digest);
      knowledge = mergeScenarioKnowledge(knowledge, digest, { missingShare: map.missing_share });
      const note = knowledge.strategies.find(
        ({ habit }) => habit?.kind === 'crafted' && habit.value === item,
      );
      return note?.status === 'confirmed' && counts(note.effects.score.difference);
    });
    if (verdicts.includes(true)) runs++;
  }
  return runs / directories.length;
}
