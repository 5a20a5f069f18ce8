import { plural } from '../../../common/lists.ts';
import type { Effect, LearnedRecipe, Procedure, StrategyNote } from '../../../memory/strategy/schemas.ts';
import type { Changes } from '../../data/beliefs.ts';
import type { EpisodeRow } from '../../data/history.ts';
import { useApi } from '../api-client.ts';
import { formatNumber, formatPercent, formatSigned, formatPoint } from '../format.ts';
import {
  Card,
  EmptyState,
  EpisodeLinks,
  Disclosure,
  MemoryOff,
  Meter,
  OutcomeBadge,
  PartialNote,
  LoadingStatus,
  usePagination,
} from '../components/common.tsx';
import { EpisodeSlider } from '../components/episode-slider.tsx';
import { useLink, useSession } from '../session.ts';
import { FactsCard, NotesCard } from './memory-facts.tsx';

const LESSONS_PER_PAGE = 6;
const MAX_PROCEDURES = 3;
const CHANGE_TONES = {
  discovered: 'success',
  new: 'accent',
  confirmed: 'success',
  doubted: 'partial',
  forgotten: 'failure',
  dropped: 'interrupted',
};

export function MemoryView() {
  const { overview, agent, rows, episode } = useSession();
  const played = rows.filter((it) => it.episode <= episode);
  const row = overview.memory === false ? undefined : played.at(-1);
  const learned = useApi('learned', row && { agent: agent.id, episode: row.episode, scenario: row.scenario });
  const facts = useApi(
    'facts',
    row && { agent: agent.id, episode: row.episode, scenario: row.scenario, map: row.map },
  );
  const changes = useApi('changes', row && { agent: agent.id, episode: row.episode });
  if (overview.memory === false) return <MemoryOff />;
  if (!row)
    return (
      <EmptyState title="Nothing is learned yet">Memory fills in when the first episode ends.</EmptyState>
    );

  const knowledge = learned.data?.knowledge;
  const moreProcedures = knowledge?.procedures.slice(MAX_PROCEDURES) ?? [];
  const loadingStatus = <LoadingStatus error={learned.error} />;
  return (
    <>
      <div class="card">
        <EpisodeSlider episodes={rows.map((it) => it.episode)} episode={row.episode} />
        <PartialNote shown={learned.data?.partial} />
      </div>
      <div class={`columns ${learned.stale || facts.stale ? 'stale' : ''}`}>
        <div>
          {facts.error && <LoadingStatus error={facts.error} />}
          {facts.data && (
            <>
              <NotesCard notes={facts.data.notes} />
              <FactsCard title="How it won" facts={facts.data.wins} />
              <FactsCard title="What objects do" facts={facts.data.contacts} />
              <FactsCard title="What inputs do" facts={facts.data.inputs} />
            </>
          )}
          <Card title="Strategies" aside={<span class="muted">{row.scenario}</span>}>
            {knowledge ? <Strategies notes={knowledge.strategies} /> : loadingStatus}
          </Card>
          <Card title="Procedures">
            {knowledge ? (
              <Procedures procedures={knowledge.procedures.slice(0, MAX_PROCEDURES)} />
            ) : (
              loadingStatus
            )}
            {moreProcedures.length > 0 && (
              <Disclosure summary={`${moreProcedures.length} more`}>
                {() => <Procedures procedures={moreProcedures} />}
              </Disclosure>
            )}
          </Card>
        </div>
        <div>
          <Card title={`What episode ${row.episode} changed`} aside={<OutcomeBadge outcome={row.outcome} />}>
            {changes.data && !changes.stale ? (
              <ChangeList changes={changes.data} episode={row.episode} />
            ) : (
              <LoadingStatus error={changes.error} />
            )}
          </Card>
          <Card title="Lessons">
            <Lessons rows={played.filter(({ scenario }) => scenario === row.scenario)} />
          </Card>
          {knowledge && knowledge.recipes.length > 0 && (
            <Card title="Recipes">
              <Recipes recipes={knowledge.recipes} />
            </Card>
          )}
        </div>
      </div>
    </>
  );
}

function Strategies({ notes }: { notes: StrategyNote[] }) {
  if (notes.length === 0)
    return <p class="muted">None yet. Play more episodes, so that there is something to compare.</p>;
  const axisLimit = Math.max(
    ...notes.map(({ effects }) => (effects ? Math.max(-effects.score.low, effects.score.high) : 0)),
  );
  return (
    <ul class="entries">
      {notes.map(({ text, status, confirmations, episodes, effects }) => (
        <li key={text} class="strategy">
          <div>
            <p>{text}</p>
            <div class="meta">
              <span class={`badge ${status === 'confirmed' ? 'success' : 'interrupted'}`}>{status}</span>
              {confirmations > 0 && <span>{plural(confirmations, 'confirmation')}</span>}
              <EpisodeLinks episodes={episodes} />
            </div>
          </div>
          {effects && <Interval effect={effects.score} axisLimit={axisLimit || 1} />}
        </li>
      ))}
    </ul>
  );
}

/** An effect on the score and its 95% interval, against a line at zero. */
function Interval({ effect: { difference, low, high }, axisLimit }: { effect: Effect; axisLimit: number }) {
  const x = (value: number) => 60 + (54 * value) / axisLimit;
  return (
    <div class={`interval ${low > 0 ? 'success' : high < 0 ? 'failure' : 'interrupted'}`}>
      <svg viewBox="0 0 120 20" aria-hidden="true">
        <path class="zero" d="M60 0v20" />
        <path d={`M${x(low)} 10H${x(high)}`} />
        <circle cx={x(difference)} cy="10" r="3" />
      </svg>
      {formatSigned(difference)} score
    </div>
  );
}

function Procedures({ procedures }: { procedures: Procedure[] }) {
  if (procedures.length === 0)
    return <p class="muted">None yet. A win that collects or crafts items leaves one.</p>;
  return (
    <ul class="entries">
      {procedures.map(({ steps, ticks, uses, success_rate: rate, episode, map }) => (
        <li key={episode}>
          <ol class="steps">
            {steps.map(({ verb, count, item, position }, index) => (
              <li key={index} title={formatPoint(position)}>
                <span class="muted">{verb}</span> {count} {item}
              </li>
            ))}
          </ol>
          <div class="meta">
            <Meter share={rate} tone="success" />
            <span>
              {formatPercent(rate)} success in {plural(uses, 'use')}, at best {formatNumber(ticks)} ticks on{' '}
              {map}
            </span>
            <EpisodeLinks episodes={[episode]} />
          </div>
        </li>
      ))}
    </ul>
  );
}

function ChangeList({ changes, episode }: { changes: Changes; episode: number }) {
  const { places, notes, placesConfirmed, worldChanged, reflection } = changes;
  const link = useLink();
  const describeChange = ({ type, position, from, to }: Changes['places'][number]) =>
    to === undefined
      ? `${type} (${formatPoint(position)})`
      : `${type} ${formatPercent(from!)} → ${formatPercent(to)}`;
  const placeLines = Array.from(
    Map.groupBy(places, ({ change }) => change),
    ([change, group]) => ({ change, text: group.map(describeChange).join(' · ') }),
  );
  const lines = [
    ...[...placeLines, ...notes].map((line) => ({ ...line, tone: CHANGE_TONES[line.change] })),
    ...reflection.worked.map((text) => ({ change: 'worked', tone: 'success', text })),
    ...reflection.failed.map((text) => ({ change: 'failed', tone: 'failure', text })),
    ...(reflection.critique ? [{ change: 'next time', tone: 'accent', text: reflection.critique }] : []),
  ];
  return (
    <>
      {worldChanged && <p class="note">The world had changed, so old places lost their standing.</p>}
      <ul class="changes">
        {lines.map(({ change, tone, text }, index) => (
          <li key={index}>
            <span class={`badge ${tone}`}>{change}</span>
            <span>{text}</span>
          </li>
        ))}
      </ul>
      <div class="meta">
        <span>{plural(placesConfirmed, 'known place')} seen again</span>
        <a href={link({ view: 'map', episode })}>See the map</a>
        <a href={link({ view: 'episode', episode })}>Replay the episode</a>
      </div>
    </>
  );
}

function Lessons({ rows }: { rows: EpisodeRow[] }) {
  const [lessons, moreButton] = usePagination(
    [...Map.groupBy(rows.toReversed(), ({ lesson }) => lesson)],
    LESSONS_PER_PAGE,
  );
  return (
    <>
      <ul class="entries">
        {lessons.map(([lesson, group]) => (
          <li key={lesson}>
            <p>{lesson}</p>
            <div class="meta">
              <EpisodeLinks episodes={group.map(({ episode }) => episode)} />
            </div>
          </li>
        ))}
      </ul>
      {moreButton}
    </>
  );
}

function Recipes({ recipes }: { recipes: LearnedRecipe[] }) {
  const link = useLink();
  const formatInputs = ({ inputs, complete }: LearnedRecipe) =>
    [...Object.entries(inputs).map(([name, count]) => `${count} ${name}`), ...(complete ? [] : ['?'])].join(
      ' + ',
    );
  return (
    <ul class="entries">
      {recipes.map((recipe) => {
        const { item, station, times_made: times, last_made: made } = recipe;
        return (
          <li key={item}>
            <p>
              <strong>{item}</strong> from {formatInputs(recipe)}
              {station && `, at the ${station}`}
            </p>
            <div class="meta">
              <span>made {plural(times, 'time')}</span>
              {made && (
                <a href={link({ view: 'episode', episode: made.episode, tick: made.tick })}>
                  last in episode {made.episode}
                </a>
              )}
            </div>
          </li>
        );
      })}
    </ul>
  );
}
