import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import uPlot from 'uplot';
import { rankBy } from '../../../common/lists.ts';
import { Tooltip, useSize } from '../components/common.tsx';
import { withOpacity, PaletteContext, type Palette } from '../theme.ts';
import { drawLines, getLineStyle, layOutPoints, type Line, type PlottedPoint } from './lines.ts';

const EPISODE_STEPS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 50_000];
const OUTCOMES = ['success', 'partial', 'failure', 'interrupted'] as const;
const AXIS_FORMAT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** A value by episode. Points show outcomes, and bands show intervals. */
export function Chart({ label, valueName, lines }: { label: string; valueName: string; lines: Line[] }) {
  const palette = useContext(PaletteContext);
  const [containerRef, size] = useSize<HTMLDivElement>();
  const points = useRef<PlottedPoint[]>([]);
  const [hovered, setHovered] = useState<PlottedPoint>();

  useEffect(() => {
    if (size.width === 0) return undefined;
    const draw = (plot: uPlot) => drawLines(plot, (points.current = layOutPoints(plot, lines)), palette);
    const options = { ...size, ...buildOptions(lines, valueName, palette), hooks: { draw: [draw] } };
    const plot = new uPlot(options, buildColumns(lines), containerRef.current!);
    return () => plot.destroy();
  }, [lines, size, palette]);

  const findNearestPoint = ({ clientX, clientY }: MouseEvent) => {
    const { left, top } = containerRef.current!.getBoundingClientRect();
    return rankBy(points.current, ({ x, y }) => -Math.hypot(left + x - clientX, top + y - clientY))[0];
  };
  const openNearestPoint = (event: MouseEvent) => {
    const href = findNearestPoint(event)?.href;
    if (href) location.hash = href;
  };
  const outcomes = OUTCOMES.filter((outcome) =>
    lines.some((line) => line.points.some((point) => point.outcome === outcome)),
  );
  return (
    <figure class="chart">
      <div
        ref={containerRef}
        class={hovered?.href ? 'plot clickable' : 'plot'}
        role="img"
        aria-label={label}
        onPointerMove={(event) => setHovered(findNearestPoint(event))}
        onPointerLeave={() => setHovered(undefined)}
        onClick={openNearestPoint}
      />
      {hovered && (
        <>
          <i class="focus-ring" style={{ left: `${hovered.x}px`, top: `${hovered.y}px` }} />
          <Tooltip {...hovered} size={size} title={`${hovered.line.label}, episode ${hovered.episode}`}>
            {hovered.text}
          </Tooltip>
        </>
      )}
      <figcaption class="legend">
        {lines.map((line) => {
          const { colour, dash } = getLineStyle(line, palette);
          return (
            <span key={line.label}>
              <svg class="line-sample" viewBox="0 0 18 4" aria-hidden="true">
                <path d="M0 2h18" stroke={colour} stroke-dasharray={dash.join()} />
              </svg>
              {line.label}
            </span>
          );
        })}
        <span class="legend outcomes">
          {outcomes.map((outcome) => (
            <span key={outcome}>
              <i class={`mark mark-${outcome} ${lines.length === 1 ? outcome : 'interrupted'}`} />
              {outcome}
            </span>
          ))}
        </span>
      </figcaption>
    </figure>
  );
}

/** Two columns for each line: the top and the bottom of its band, which without an interval are its value. */
function buildColumns(lines: Line[]): uPlot.AlignedData {
  return uPlot.join(
    lines.map(({ points }) => [
      points.map(({ episode }) => episode),
      ...(['high', 'low'] as const).map((key) => points.map((point) => point[key] ?? point.value)),
    ]),
  );
}

function buildOptions(
  lines: Line[],
  valueName: string,
  palette: Palette,
): Omit<uPlot.Options, 'width' | 'height'> {
  const font = `12px ${palette.font}`;
  const axis = { stroke: palette.muted, font, labelFont: font, labelSize: 16, ticks: { show: false } };
  const bandEdge = { points: { show: false }, spanGaps: true, stroke: 'transparent' };
  return {
    padding: [14, 14, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: {
      // uPlot widens the range of a single value before it calls `range`, so this reads the data.
      x: {
        time: false,
        range: ({ data: [episodes] }) => [episodes[0]! - 0.4, episodes[episodes.length - 1]! + 0.4],
      },
      y: { range: (_, low, high) => [Math.min(low * 1.05, 0), Math.max(high * 1.06, low < 0 ? 0 : 1)] },
    },
    axes: [
      { ...axis, label: 'Episode', grid: { show: false }, incrs: EPISODE_STEPS, size: 26, space: 36 },
      {
        ...axis,
        label: valueName,
        grid: { stroke: palette.line, width: 1 },
        size: 46,
        space: 32,
        values: (_, splits) => splits.map((value) => AXIS_FORMAT.format(value)),
      },
    ],
    series: [{}, ...lines.flatMap(() => [{ ...bandEdge }, { ...bandEdge }])],
    bands: lines.map((line, index) => ({
      series: [index * 2 + 1, index * 2 + 2],
      fill: withOpacity(getLineStyle(line, palette).colour, 0.12),
    })),
  };
}
