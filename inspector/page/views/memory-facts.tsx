// The cards of the Memory view that only some games and agents fill.
import { plural } from '../../../common/lists.ts';
import type { Note, EpisodeResults } from '../../../memory/notes/store.ts';
import type { Fact } from '../../../memory/query/fact-source.ts';
import { Card, EpisodeLinks, usePagination } from '../components/common.tsx';
import { formatNumber } from '../format.ts';
import { useLink } from '../session.ts';

const PAGE_SIZE = 10;
const AUTHOR_LABELS: Record<Note['author'], string> = {
  agent: 'by the agent',
  reflection: 'by reflection',
  hook: 'by a hook',
  person: 'by a person',
};

const describeResults = ({ episodes, wins, mean_score: score }: EpisodeResults) =>
  `mean score ${formatNumber(score)}, ${wins} won of ${plural(episodes, 'episode')}`;

export function NotesCard({ notes }: { notes: Note[] }) {
  const [shownNotes, moreButton] = usePagination(notes, PAGE_SIZE);
  if (notes.length === 0) return null;
  return (
    <Card title="Notes" subtitle="Claims, not observed facts">
      <ul class="entries">
        {shownNotes.map(({ id, text, author, episode, in_play: inPlay, before }) => (
          <li key={id}>
            <p class="note-text">{text}</p>
            <div class="meta">
              <span class="badge accent">
                note {id}, {AUTHOR_LABELS[author]}
              </span>
              <EpisodeLinks episodes={episode > 0 ? [episode] : []} />
              {inPlay && <span>Since: {describeResults(inPlay)}</span>}
              {inPlay && before && <span>Before: {describeResults(before)}</span>}
            </div>
          </li>
        ))}
      </ul>
      {moreButton}
    </Card>
  );
}

export function FactsCard({ title, facts }: { title: string; facts: Fact[] }) {
  const link = useLink();
  const [shownFacts, moreButton] = usePagination(facts, PAGE_SIZE);
  if (facts.length === 0) return null;
  return (
    <Card title={title}>
      <ul class="entries">
        {shownFacts.map(({ text, episode, tick }) => (
          <li key={text}>
            <p>{text}</p>
            {episode !== undefined && (
              <div class="meta">
                <a href={link({ view: 'episode', episode, tick })}>
                  episode {episode}, tick {tick}
                </a>
              </div>
            )}
          </li>
        ))}
      </ul>
      {moreButton}
    </Card>
  );
}
