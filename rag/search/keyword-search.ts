import { forEachYielding } from '../../common/yielding.ts';
import type { KeywordIndex } from './keyword-index.ts';
import { FREE_TEXT_KINDS, type Passage, type PassageKind } from '../passages.ts';
import type { ParsedQuery } from './terms.ts';
import { stemWord } from '../../common/words.ts';

const POINTS = { subject: 3, mention: 1.5, term: 1.5, name: 0.8, kind: 2, intentWord: 0.2, relatedWord: 1.2 };

/** Scores the passages that are relevant to `query`. The rest have no entry. */
export async function searchKeywords(
  query: ParsedQuery,
  indexes: readonly KeywordIndex[],
  isIncluded: (passage: Passage) => boolean,
): Promise<Map<Passage, number>> {
  const scores = new Map<Passage, number>();
  const { entityTerms, terms, intents, unknown, unknownEntities } = query;
  const strong = [...intents].filter(([intent]) => !intent.isWeak);
  const named = [...entityTerms, ...terms];
  const isUnderstood =
    unknown.length === 0 ||
    entityTerms.size > 0 ||
    (named.length > 0 && intents.size > 0) ||
    strong.length > 0 ||
    named.length > unknown.length;
  // A near-verbatim quotation may contain an unknown word.
  const quoted = named.length >= 3 * unknownEntities.length && terms.size > 0;
  if (!isUnderstood || (unknownEntities.length > 0 && entityTerms.size === 0 && !quoted)) return scores;

  const kindPoints = new Map<PassageKind, number>();
  for (const intent of intents.keys()) {
    for (const [kind, weight] of Object.entries(intent.kinds) as [PassageKind, number][]) {
      kindPoints.set(kind, (kindPoints.get(kind) ?? 0) + weight * POINTS.kind);
    }
  }
  const intentTerms = strong.flatMap(([, raisedBy]) => raisedBy);
  const relatedTerms = strong.flatMap(([{ relatedWord }]) => (relatedWord ? stemWord(relatedWord) : []));
  const requestedKinds = new Set(strong.flatMap(([{ kinds }]) => Object.keys(kinds)));

  for (const index of indexes) {
    const evidence = [
      ...[...entityTerms].flatMap((term) => [
        { passages: index.findAbout(term), points: POINTS.subject - POINTS.mention },
        { passages: index.findMentioning(term), points: POINTS.mention },
      ]),
      ...[...terms].map((term) => ({ passages: index.findMentioning(term), points: POINTS.term })),
      ...intentTerms.map((term) => ({ passages: index.findMentioning(term), points: POINTS.intentWord })),
      ...[...terms, ...intentTerms].map((term) => ({ passages: index.findNamed(term), points: POINTS.name })),
      ...relatedTerms.map((term) => ({ passages: index.findMentioning(term), points: POINTS.relatedWord })),
    ];
    const intentPostings = [...intentTerms, ...relatedTerms].map((term) => index.findMentioning(term));
    const sources = [...(entityTerms.size > 0 ? entityTerms : terms)].map((term) =>
      index.findMentioning(term),
    );
    if (entityTerms.size === 0 && (terms.size === 0 || strong.length > 0)) {
      sources.push(...[...kindPoints.keys()].map((kind) => index.findOfKind(kind)), ...intentPostings);
    }
    for (const passages of sources) {
      await forEachYielding(passages, (passage) => {
        if (scores.has(passage) || !isIncluded(passage)) return;
        // A game's own events can be about anything, whatever the intent.
        const isOfRequestedKind =
          strong.length === 0 ||
          requestedKinds.has(passage.kind) ||
          intentPostings.some((posting) => posting.has(passage)) ||
          (FREE_TEXT_KINDS.has(passage.kind) &&
            named.some((term) => index.findMentioning(term).has(passage)));
        if (!isOfRequestedKind) return;
        let score = kindPoints.get(passage.kind) ?? 0;
        for (const { passages: posting, points } of evidence) if (posting.has(passage)) score += points;
        scores.set(passage, score);
      });
    }
  }
  return scores;
}
