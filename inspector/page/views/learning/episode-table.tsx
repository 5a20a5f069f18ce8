import type { EpisodeRow } from '../../../data/history.ts';
import { Card, Meter, OutcomeBadge, usePagination } from '../../components/common.tsx';
import { formatNumber, formatTokens } from '../../format.ts';
import { createScoreScale } from '../../score-scale.ts';
import { useLink } from '../../session.ts';
import { countTokens } from './metrics.ts';

const PAGE_SIZE = 12;

export function EpisodeTable({ rows }: { rows: EpisodeRow[] }) {
  const link = useLink();
  const [shownRows, moreButton] = usePagination(rows.toReversed(), PAGE_SIZE);
  const getScoreFraction = createScoreScale(rows);
  const hasTokens = rows.some((row) => countTokens(row) !== undefined);
  const hasSeveralMaps = rows.some(
    ({ scenario, map }) => scenario !== rows[0]!.scenario || map !== rows[0]!.map,
  );
  return (
    <Card
      title="Episodes"
      aside={<span class="muted">{formatNumber(rows.length)} played, newest first</span>}
    >
      <table class="episodes">
        <thead>
          <tr>
            <th>Episode</th>
            <th>Outcome</th>
            <th>Score</th>
            <th class={`number ${hasTokens ? 'wide' : ''}`}>Ticks</th>
            <th class="number wide">Damage</th>
            {hasTokens && <th class="number">Tokens</th>}
            <th class="wide">Lesson</th>
          </tr>
        </thead>
        <tbody>
          {shownRows.map((row, index) => {
            const { episode, scenario, map, outcome } = row;
            const previous = shownRows[index - 1];
            const tokenCount = countTokens(row);
            return [
              hasSeveralMaps && (previous?.scenario !== scenario || previous.map !== map) && (
                <tr key={`heading ${episode}`}>
                  <th colSpan={7} scope="rowgroup">
                    <b>{scenario}</b>, map {map}
                  </th>
                </tr>
              ),
              <tr key={episode}>
                <td>
                  <a href={link({ view: 'episode', episode })} aria-label={`Episode ${episode}`}>
                    {episode}
                  </a>
                </td>
                <td title={row.detail}>
                  <OutcomeBadge outcome={outcome} />
                </td>
                <td class="score">
                  <Meter share={getScoreFraction(row)} tone={outcome} /> {formatNumber(row.score)}
                  {row.score_derived && <span class="muted"> derived</span>}
                </td>
                <td class={`number ${hasTokens ? 'wide' : ''}`}>{formatNumber(row.ticks)}</td>
                <td class="number wide">{formatNumber(row.damage)}</td>
                {hasTokens && (
                  <td class="number" title={formatTokens(row)}>
                    {tokenCount === undefined ? '–' : formatNumber(tokenCount)}
                  </td>
                )}
                <td class="wide lesson">{row.lesson}</td>
              </tr>,
            ];
          })}
        </tbody>
      </table>
      {moreButton}
    </Card>
  );
}
