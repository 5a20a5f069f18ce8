import { z } from 'zod';
import type { QueryTool } from '../../agent/contract.ts';
import { defineQueryTool } from '../../agent/define-tool.ts';
import type { EpisodeDigest } from '../digest/digest.ts';
import type { QueryScope } from '../query/contract.ts';
import type { Fact, FactTopic } from '../query/fact-source.ts';
import { DocumentTable } from '../store/documents.ts';
import { Projection, type MemoryView } from '../store/projection.ts';
import { effectKnowledgeSchema, extractEffects, mergeEffects, type EffectKnowledge } from './knowledge.ts';
import { getContactEffect, type ContactEffect } from './model.ts';
import { describeContacts, describeInputs, MIN_SPAWNS } from './text.ts';

declare module '../../agent/contract.ts' {
  interface QueryResults {
    get_effects: {
      inputs: string[];
      contacts: { type: string; effect: ContactEffect; is_spawned: boolean; text: string }[];
      overlay_buttons: string[];
      score_rises_with_time: boolean;
    };
  }
}

const MIN_TIMED_REWARDS = 3;
const cacheByView = new WeakMap<
  MemoryView,
  { stored?: EffectKnowledge; version?: number; merged?: EffectKnowledge }
>();

/** What each input does to the body, and what touching each type of object does. */
export class EffectStore extends Projection {
  readonly name = 'effects';
  readonly scenarios = new DocumentTable<EffectKnowledge>(this.context, 'effects');
  readonly tables = this.scenarios.tables;
  override readonly indexes = this.scenarios.indexes;

  applyEpisode(digest: EpisodeDigest): void {
    const { scenario, episode } = digest.start;
    const effects = this.getRetainedFacts(digest);
    if (effects) this.scenarios.update(scenario, episode, (known) => mergeEffects(known, effects));
  }

  override getRetainedFacts(digest: EpisodeDigest): EffectKnowledge | undefined {
    return digest.opening
      ? extractEffects(digest)
      : effectKnowledgeSchema.safeParse(digest.end?.retained?.[this.name]).data;
  }

  override createTools(view: MemoryView): QueryTool[] {
    if (view.digest && !view.digest.control) return [];
    return [
      defineQueryTool({
        name: 'get_effects',
        description: 'What each input does, and what touching each type of object does.',
        schema: z.object({}),
        run() {
          const effects = getEffects(view);
          const getType = (type: string) => effects!.types.find((it) => it.type === type)!;
          return {
            inputs: effects ? describeInputs(effects).map(({ text }) => text) : [],
            contacts: (effects ? describeContacts(effects) : []).map(({ subject: type, text }) => ({
              type,
              effect: getContactEffect(getType(type!)),
              is_spawned: getType(type!).spawns.length >= MIN_SPAWNS,
              text,
            })),
            overlay_buttons: effects?.overlay_buttons ?? [],
            score_rises_with_time: (effects?.unexplained_rewards ?? 0) >= MIN_TIMED_REWARDS,
          };
        },
      }),
    ];
  }

  override describeFacts(topic: FactTopic, view: MemoryView, { scenario }: QueryScope): Fact[] {
    const describe = { contact_effect: describeContacts, input_effect: describeInputs }[topic as string];
    if (!describe) return [];
    const effects =
      scenario === view.scenario ? getEffects(view) : view.getProjection(EffectStore).scenarios.get(scenario);
    return effects ? describe(effects) : [];
  }

  override buildBriefing(view: MemoryView): string[][] {
    const effects = getEffects(view);
    const lists = effects ? [describeContacts(effects), describeInputs(effects)] : [];
    return lists.map((facts) => facts.map(({ text }) => text));
  }
}

/** The stored effects, revised by the episode in progress. The result is the same object until they change. */
export function getEffects(view: MemoryView): EffectKnowledge | undefined {
  const cache = cacheByView.getOrInsertComputed(view, () => ({
    stored: view.getProjection(EffectStore).scenarios.get(view.scenario),
  }));
  const control = view.digest?.control?.readTick();
  if (!control) return cache.stored;
  // Gravity, spawns and the depth of a contact change with no version, so each second counts as one.
  const second = Math.floor(view.digest!.observer.now.tick / control.body.ticksPerSecond);
  const version = control.inputs.version + control.contacts.version + second;
  if (cache.version !== version)
    Object.assign(cache, { version, merged: mergeEffects(cache.stored, extractEffects(view.digest!)!) });
  return cache.merged;
}
