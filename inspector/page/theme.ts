import { createContext } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';

const COLOURS = [
  'text',
  'muted',
  'line',
  'panel',
  'accent',
  'second',
  'resource',
  'hazard',
  'station',
  'obstacle',
  'agent',
  'other',
  'success',
  'partial',
  'failure',
  'interrupted',
  'terrain',
  'unstable',
  'route',
  'fog',
  'hatch',
  'ground-old',
  'ground-new',
  'font',
] as const;

/** The style sheet's colours, for what is drawn on a canvas. */
export type Palette = Record<(typeof COLOURS)[number], string> & { series: string[] };
export const PaletteContext = createContext({} as Palette);

const SERIES_COUNT = 8;
const systemDark = matchMedia('(prefers-color-scheme: dark)');

function getPreferredTheme(): string {
  return localStorage.getItem('theme') ?? (systemDark.matches ? 'dark' : 'light');
}

export function useTheme(): { dark: boolean; palette: Palette; toggle: () => void } {
  const [theme, setTheme] = useState(getPreferredTheme);
  useEffect(() => systemDark.addEventListener('change', () => setTheme(getPreferredTheme())), []);
  const palette = useMemo(() => {
    document.documentElement.dataset.theme = theme;
    const style = getComputedStyle(document.documentElement);
    const readVariable = (name: string) => style.getPropertyValue(`--${name}`).trim();
    const series = Array.from({ length: SERIES_COUNT }, (_, index) => readVariable(`series-${index}`));
    return { ...Object.fromEntries(COLOURS.map((name) => [name, readVariable(name)])), series } as Palette;
  }, [theme]);
  const toggle = () => {
    localStorage.setItem('theme', theme === 'dark' ? 'light' : 'dark');
    setTheme(getPreferredTheme());
  };
  return { dark: theme === 'dark', palette, toggle };
}

/** Adds an alpha channel to a #rgb or #rrggbb colour. */
export function withOpacity(colour: string, opacity: number): string {
  const channels = [1, 3, 5].map((offset) => parseInt(colour.slice(offset, offset + 2), 16));
  const shortChannels = Array.from(colour.slice(1), (digit) => parseInt(digit + digit, 16));
  return `rgb(${(colour.length === 4 ? shortChannels : channels).join(' ')} / ${opacity})`;
}
