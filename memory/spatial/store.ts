import type { Briefing } from '../../agent/context/lines.ts';
import type { QueryTool } from '../../agent/contract.ts';
import type { EpisodeDigest } from '../digest/digest.ts';
import { DocumentTable } from '../store/documents.ts';
import type { JsonSnapshot } from '../store/json-snapshot.ts';
import { Projection, type MemoryView, type RecallMode } from '../store/projection.ts';
import { buildSpatialBriefing } from './briefing.ts';
import { addMissingNames } from './names.ts';
import { createMapKnowledge, mergePlaces } from './places.ts';
import { poolMaps } from './pool.ts';
import { SpatialQueries } from './queries.ts';
import { mapKnowledgeSchema, type MapKnowledge } from './schemas.ts';
import { createSpatialTools } from './tools.ts';

// Carries the tools' result types into the declaration files.
export type {} from './tools.ts';

const MAPS_IN_JSON_VIEW = 10;
const queriesByView = new WeakMap<MemoryView, Map<SpatialStore, SpatialQueries>>();

/** What recurs: the places, movers and explored ground of each map. */
export class SpatialStore extends Projection {
  readonly name = 'spatial-merge';
  readonly maps = new DocumentTable<MapKnowledge>(this.context, 'maps');
  readonly tables = this.maps.tables;
  override readonly indexes = this.maps.indexes;
  override readonly jsonView = {
    fileName: 'spatial_knowledge.json',
    build: () => ({ maps: this.maps.listLatest(MAPS_IN_JSON_VIEW) }),
  };

  applyEpisode(digest: EpisodeDigest): void {
    const { map, episode } = digest.start;
    if (digest.opening)
      this.maps.update(map, episode, (known) => mergePlaces(known ?? createMapKnowledge(digest), digest));
  }

  override restoreEpisode({ map }: { map: string }, snapshot: JsonSnapshot): void {
    const stored = snapshot
      .getIndex(['maps/*.json', this.jsonView.fileName], 'maps', mapKnowledgeSchema, 'map')
      .get(map);
    if (stored) this.maps.update(map, stored.throughEpisode, () => addMissingNames(stored.item));
  }

  override findGame({ map }: { map: string }) {
    return { subject: `map "${map}"`, game: this.maps.get(map)?.game };
  }

  override createTools(view: MemoryView): QueryTool[] {
    return createSpatialTools(getSpatialQueries(view));
  }

  override buildBriefing(view: MemoryView, tokenBudget: number): Briefing {
    return buildSpatialBriefing(getSpatialQueries(view), tokenBudget);
  }
}

/** The view's spatial model, shared by all that read it. */
export function getSpatialQueries(view: MemoryView, readableIn?: RecallMode): SpatialQueries {
  const store = view.getProjection(SpatialStore, readableIn);
  return queriesByView.getOrInsert(view, new Map()).getOrInsertComputed(store, () => {
    const maps = [store, ...view.getTeamProjections(SpatialStore)].flatMap(
      (it) => it.maps.get(view.map) ?? [],
    );
    return new SpatialQueries(poolMaps(maps), view.digest);
  });
}
