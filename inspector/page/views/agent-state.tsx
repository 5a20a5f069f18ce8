// What the game reported of the agent at one frame.
import type { Screen } from '../../../protocol/senses.ts';
import type { Replay } from '../../data/replay.ts';
import { findFloorIndex } from '../arrays.ts';
import { Meter } from '../components/common.tsx';
import { formatNumber, formatValue } from '../format.ts';

interface FrameProps {
  replay: Replay;
  frame: number;
}

const getState = ({ replay: { states }, frame }: FrameProps) =>
  states[findFloorIndex(states, frame, (it) => it.frame)];

export function AgentStatus({ showsHeight, ...props }: FrameProps & { showsHeight: boolean }) {
  const { replay, frame } = props;
  const { start, frames } = replay;
  const state = getState(props);
  const inventory = new Map(Object.entries(state?.inventory ?? {}));
  const needs = new Map(Object.entries(start.needs));
  const health = frames.health[frame] ?? 0;
  const healthFraction = health / (state?.max_health || Infinity);
  return (
    <dl class="agent-status">
      <div>
        <dt>Score</dt>
        <dd>{formatNumber(frames.score[frame] ?? 0)}</dd>
      </div>
      {(health !== 0 || Boolean(state?.max_health)) && (
        <div>
          <dt>Health</dt>
          <dd>{formatNumber(health)}</dd>
          <Meter
            share={healthFraction}
            tone={healthFraction > 0.6 ? 'success' : healthFraction > 0.3 ? 'partial' : 'failure'}
          />
        </div>
      )}
      {showsHeight && (
        <div>
          <dt>Height</dt>
          <dd>{formatNumber(frames.y[frame] ?? 0)}</dd>
        </div>
      )}
      {[...new Set([...needs.keys(), ...inventory.keys()])].map((item) => (
        <div key={item}>
          <dt>{item}</dt>
          <dd>
            {formatNumber(inventory.get(item) ?? 0)}
            {needs.has(item) && <small> / {needs.get(item)}</small>}
          </dd>
          {needs.has(item) && <Meter share={(inventory.get(item) ?? 0) / needs.get(item)!} tone="accent" />}
        </div>
      ))}
    </dl>
  );
}

/** Replaces the map in a game of menus. */
export function AgentFields(props: FrameProps) {
  const fields = Object.entries(getState(props)?.fields ?? {});
  const { screens } = props.replay;
  const screen = screens[findFloorIndex(screens, props.frame, (it) => it.frame)];
  return (
    <section class="agent-fields scroll" aria-label="State">
      <p class="muted">
        The agent has not moved or seen an object, so there is no map.
        {(screen ?? fields[0]) && ' The game reported this state:'}
      </p>
      <dl>
        {screen && <ScreenRows {...screen} />}
        {fields.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{formatValue(value) || 'none'}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

function ScreenRows({ texts, bars, buttons }: Screen) {
  const describeButton = ({ text, enabled, checked }: Screen['buttons'][number]) =>
    `${text}${checked ? ' (checked)' : ''}${enabled ? '' : ' (disabled)'}`;
  const rows = [
    ['text', texts.map(({ text }) => text).join(' · ')],
    ...bars.map(({ name, label, value, max }) => [
      label ?? name,
      `${formatNumber(value)} / ${formatNumber(max)}`,
    ]),
    ['buttons', buttons.map(describeButton).join(' · ')],
  ];
  return rows
    .filter(([, value]) => value)
    .map(([name, value], index) => (
      <div key={index}>
        <dt>{name}</dt>
        <dd>{value}</dd>
      </div>
    ));
}
