// Replaces the engine calls that would keep a game from repeating, or reach outside it, with the addon's shims.
// Line numbers stay the same.
import { replaceInCode } from '../addon/scripts.ts';

const SHIMS = 'AgentArenaShims';

const REWRITES: [pattern: string, replacement: (match: string) => string][] = [
  [String.raw`RandomNumberGenerator\.new\(\)`, () => `${SHIMS}.create_generator()`],
  [String.raw`get_tree\(\)\.quit\b`, () => `${SHIMS}.quit`],
  [
    String.raw`(?:Time\.get_ticks_[mu]sec|OS\.shell_open|Input\.(?:[gs]et_)?mouse_mode)\b`,
    (match) => match.replace(/^\w+/, SHIMS),
  ],
];

export function rewriteScript(source: string): string {
  const generators = Array.from(
    source.matchAll(/\bvar (\w+)[^\n#]*?\bRandomNumberGenerator\b/g),
    ([, name]) => `${name}\\.`,
  );
  // A script may have a method of that name.
  const receivers = /\bfunc randomize\(/.test(source) ? generators : ['', ...generators];
  const rewrites = [...REWRITES];
  if (receivers.length > 0)
    rewrites.push([String.raw`(?:${receivers.join('|')})randomize\(\)`, () => 'pass']);
  const alternatives = rewrites.map(([pattern]) => `(${pattern})`).join('|');
  return replaceInCode(source, String.raw`(?<![\w.])(?:${alternatives})`, (match, ...groups) =>
    rewrites.find((_, index) => groups[index])![1](match),
  );
}
