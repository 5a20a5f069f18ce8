import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Outcome } from '../../../memory/episodic/schemas.ts';
import { formatNumber } from '../format.ts';
import { useLink, useSession } from '../session.ts';

const MAX_EPISODE_LINKS = 20;

interface TitledProps {
  title: string;
  children?: ComponentChildren;
}

export function Card({
  title,
  subtitle,
  aside,
  children,
}: TitledProps & { subtitle?: string; aside?: ComponentChildren }) {
  return (
    <section class="card" aria-label={title}>
      <header>
        <hgroup>
          <h2>{title}</h2>
          {subtitle && <p class="muted">{subtitle}</p>}
        </hgroup>
        {aside}
      </header>
      {children}
    </section>
  );
}

export function EmptyState({ title, children }: TitledProps) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

export function MemoryOff() {
  return (
    <EmptyState title="Memory is off">
      This agent keeps nothing from one episode to the next. Play without <code>--no-memory</code> to see what
      it learns.
    </EmptyState>
  );
}

export function LoadingStatus({ error, text = 'Loading…' }: { error?: string; text?: string }) {
  return error ? (
    <p class="pending error" role="alert">
      {error}
    </p>
  ) : (
    <p class="pending">{text}</p>
  );
}

export function PartialNote({ shown }: { shown: boolean | undefined }) {
  return shown ? (
    <p class="note">Some earlier logs were deleted, so the agent may have known more than this.</p>
  ) : null;
}

export function OutcomeBadge({ outcome }: { outcome: Outcome }) {
  return <span class={`badge dot ${outcome}`}>{outcome}</span>;
}

/** The state of an episode whose log has no end. */
export function OpenEpisodeBadge({ liveText }: { liveText: string }) {
  const { agent, isLive } = useSession();
  if (isLive) return <span class="badge dot accent">{liveText}</span>;
  return (
    <span class="badge dot interrupted">{agent.open?.isInterrupted ? 'interrupted' : 'unfinished'}</span>
  );
}

export function InterruptionNote() {
  const { open } = useSession().agent;
  const link = useLink();
  return open?.isInterrupted ? (
    <p class="note">
      <a href={link({ view: 'episode', episode: open.episode })}>Episode {open.episode}</a> was interrupted:
      its process was killed. The next run adds it to memory.
    </p>
  ) : null;
}

export function Meter({ share, tone }: { share: number; tone: string }) {
  return (
    <span class={`meter ${tone}`} aria-hidden="true">
      <span style={{ width: `${Math.min(Math.max(share || 0, 0), 1) * 100}%` }} />
    </span>
  );
}

export function EpisodeLinks({ episodes, label = 'From' }: { episodes: readonly number[]; label?: string }) {
  const link = useLink();
  if (episodes.length === 0) return null;
  return (
    <span class="episode-links">
      {label} {episodes.length === 1 ? 'episode' : 'episodes'}
      {episodes.slice(0, MAX_EPISODE_LINKS).map((episode) => (
        <a key={episode} href={link({ view: 'episode', episode })} aria-label={`Episode ${episode}`}>
          {episode}
        </a>
      ))}
      {episodes.length > MAX_EPISODE_LINKS && `and ${formatNumber(episodes.length - MAX_EPISODE_LINKS)} more`}
    </span>
  );
}

/** Renders its content only once it is open: a query's result can be large. */
export function Disclosure(props: {
  summary: ComponentChildren;
  open?: boolean;
  children: () => ComponentChildren;
}) {
  const [open, setOpen] = useState(props.open ?? false);
  return (
    <details class="disclosure" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{props.summary}</summary>
      {open && props.children()}
    </details>
  );
}

export function SegmentedControl<Value>(props: {
  label: string;
  options: { value: Value; text: string }[];
  value: Value;
  onChange: (value: Value) => void;
}) {
  return (
    <div class="segments" role="group" aria-label={props.label}>
      {props.options.map(({ value, text }) => (
        <button key={text} aria-pressed={value === props.value} onClick={() => props.onChange(value)}>
          {text}
        </button>
      ))}
    </div>
  );
}

/** Beside the pixel (`x`, `y`) of a container of `size`, on the side that has more room. */
export function Tooltip({
  x,
  y,
  size,
  title,
  children,
}: TitledProps & { x: number; y: number; size: { width: number; height: number } }) {
  const top = Math.min(Math.max(y, 50), size.height - 50);
  return (
    <div
      role="tooltip"
      class={`tip ${x > size.width / 2 ? 'left' : ''}`}
      style={{ left: `${x}px`, top: `${top}px` }}
    >
      <strong>{title}</strong>
      <div>{children}</div>
    </div>
  );
}

/** Returns the first `pageSize` items, and a button that counts the rest and shows more. */
export function usePagination<Item>(items: readonly Item[], pageSize: number): [Item[], ComponentChildren] {
  const [limit, setLimit] = useState(pageSize);
  const moreButton = items.length > limit && (
    <button class="more" onClick={() => setLimit(limit * 4)}>
      Show more ({formatNumber(items.length - limit)} not shown)
    </button>
  );
  return [items.slice(0, limit), moreButton];
}

export function useSize<Element extends HTMLElement>() {
  const ref = useRef<Element>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current!;
    const observer = new ResizeObserver(() =>
      setSize({ width: element.clientWidth, height: element.clientHeight }),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, size] as const;
}
