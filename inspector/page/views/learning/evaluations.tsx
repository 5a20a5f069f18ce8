import { useMemo } from 'preact/hooks';
import { buildWorldReports, describeSeeds, formatScore } from '../../../../evaluation/report.ts';
import type { StoredEvaluation } from '../../../../evaluation/stored-results.ts';
import { getVariantLabel } from '../../../../evaluation/variant-label.ts';
import { useApi } from '../../api-client.ts';
import { Chart } from '../../chart/chart.tsx';
import type { Line } from '../../chart/lines.ts';
import { Card, Disclosure, LoadingStatus } from '../../components/common.tsx';

type StoredCurve = StoredEvaluation['curves'][number];

const VERDICT_TONES = { better: 'success', worse: 'failure', identical: 'interrupted', unclear: 'partial' };

/** One card for each world of each evaluation, with the tables that `arena eval` printed. */
export function Evaluations() {
  const { data, error } = useApi('evaluations', {});
  const reports = useMemo(() => buildReports(data ?? []), [data]);
  if (error) return <LoadingStatus error={error} />;
  return reports.map(({ title, description, lines, scoreTable, comparisonTable, comparisons }, index) => (
    <Card key={index} title={title} subtitle={description}>
      <Chart label={`${title}: mean score by episode`} valueName="Mean score" lines={lines} />
      {comparisons.length > 0 && (
        <ReportTable
          label="Paired differences"
          table={comparisonTable}
          rowTones={comparisons.map(({ verdict }) => VERDICT_TONES[verdict])}
        />
      )}
      <Disclosure summary="Figures">{() => <ReportTable label="Scores" table={scoreTable} />}</Disclosure>
    </Card>
  ));
}

function buildReports(evaluations: StoredEvaluation[]) {
  // A variant has the same colour in every chart.
  const getVariantKey = ({ agent, model, setting }: StoredCurve) => JSON.stringify([agent, model, setting]);
  const variantKeys = [...new Set(evaluations.flatMap(({ curves }) => curves.map(getVariantKey)))];
  return evaluations.flatMap((evaluation) =>
    buildWorldReports(evaluation).map((report) => ({
      ...report,
      title: `${evaluation.directory.split(/[\\/]/).findLast(Boolean)}: ${evaluation.scenario}, ${report.world} world`,
      description: describeEvaluation(evaluation),
      lines: report.curves.map((curve): Line => ({
        label: getVariantLabel(curve, evaluation.curves),
        styleIndex: variantKeys.indexOf(getVariantKey(curve)),
        points: curve.scores.map((score, index) => ({
          ...score,
          episode: index + 1,
          value: score.mean,
          text: formatScore(score, curve.seeds),
        })),
      })),
    })),
  );
}

/** Names the agent and the model if all curves share them, since the labels then omit them. */
function describeEvaluation({ curves, model }: StoredEvaluation): string {
  const { agent, seeds } = curves[0]!;
  return [
    describeSeeds(seeds),
    ...(curves.every((curve) => curve.agent === agent) ? [`Agent: ${agent}.`] : []),
    ...(model ? [`Model: ${model}.`] : []),
  ].join(' ');
}

/** `rowTones` colour the last cell of each row. On a phone, each row becomes a list of labelled cells. */
function ReportTable({
  label,
  table: [header = [], ...rows],
  rowTones,
}: {
  label: string;
  table: string[][];
  rowTones?: string[];
}) {
  return (
    <div class="scroll" tabIndex={0}>
      <table class="report" aria-label={label}>
        <thead>
          <tr>
            {header.map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, rowIndex) => (
            <tr key={rowIndex}>
              {cells.map((cell, column) => (
                <td key={column} data-label={header[column]}>
                  {rowTones && column === cells.length - 1 ? (
                    <span class={`badge ${rowTones[rowIndex]}`}>{cell}</span>
                  ) : (
                    cell
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
