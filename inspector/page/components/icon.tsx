const PATHS = {
  learning: 'M2 13.5 6 8l3 2.5L14 3M10.5 3H14v3.5',
  map: 'M2 4l4-1.5L10 4l4-1.5V12l-4 1.5L6 12l-4 1.5zM6 2.5V12M10 4v9.5',
  episode: 'M2 8a6 6 0 1 0 12 0A6 6 0 1 0 2 8M6.8 5.7v4.6L10.5 8z',
  memory: 'M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3',
  ask: 'M2.5 3h11v8H7.5l-3 2.7V11h-2z',
  health: 'M1.5 8.5h3l2-5.5 3 10 2-4.5h3',
  sun: 'M5.3 8a2.7 2.7 0 1 0 5.4 0 2.7 2.7 0 1 0-5.4 0M8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7',
  moon: 'M13.5 9.5A5.8 5.8 0 1 1 6.5 2.5a5 5 0 0 0 7 7',
  play: 'M5 3v10l8-5z',
  pause: 'M4.5 3.5h1.5v9H4.5zM10 3.5h1.5v9H10z',
  back: 'M4 3.5v9M12 3.5v9L6 8z',
  forward: 'M12 3.5v9M4 3.5v9L10 8z',
  link: 'M6.7 9.3a2.8 2.8 0 0 0 4 0l2.3-2.3a2.8 2.8 0 0 0-4-4l-.8.8M9.3 6.7a2.8 2.8 0 0 0-4 0L3 9a2.8 2.8 0 0 0 4 4l.8-.8',
  check: 'M3 8.5 6.5 12 13 4.5',
  plus: 'M8 3.5v9M3.5 8h9',
  minus: 'M3.5 8h9',
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg class={`glyph glyph-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
