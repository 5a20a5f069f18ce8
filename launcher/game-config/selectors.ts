// Finds the selectors that can never match, before the game starts. The addon reports the others in play.
import { toResourcePath } from '../godot/project.ts';
import { describeNearMatches, findNearMatches } from './near-matches.ts';
import type { ProjectIndex } from './project-index.ts';
import { SELECTOR, type GameConfig } from './schema.ts';

const SELECTOR_ARGUMENT = /(?<![\w.])(?:find|count|count_signal)\(\s*(["'])(.*?)\1/g;
const GROUP_IN_SCRIPT = /add_to_group\(\s*&?["']([^"']+)/g;
const NAME_IN_SCRIPT = /\b(?:name\s*=|set_name\()\s*&?["']([^"']+)/g;

/** Returns one line for each such selector, which starts with its field. */
export function findSelectorProblems(config: GameConfig, index: ProjectIndex): string[] {
  return listSelectors(config).flatMap(([field, selector]) => {
    const [, kind, value] = SELECTOR.exec(selector) ?? [];
    if (!kind || !value) return `${field}: "${selector}" must start with name:, group:, class: or scene:.`;
    // Only the engine knows its classes.
    if (kind === 'class') return [];
    const candidates = listCandidates(kind, index);
    const name = kind === 'name' ? value.split('/').at(-1)! : value;
    const pattern = createPattern(kind === 'scene' && !name.startsWith('res://') ? `*/${name}` : name);
    if (candidates.some((candidate) => pattern.test(candidate))) return [];
    const getBaseName = (path: string) => path.split('/').at(-1)!;
    const nearMatches = findNearMatches(getBaseName(name), candidates.map(getBaseName));
    // A name that resembles no other may be built at run time, or be in a binary scene.
    const mayExist = kind !== 'scene' && index.files.values().some((content) => content.includes(name));
    if (nearMatches.length === 0 && mayExist) return [];
    const suggestion = describeNearMatches(nearMatches.map((match) => `${kind}:${match}`));
    return `${field}: "${selector}" matches nothing in the project.${suggestion}`;
  });
}

function listSelectors(config: GameConfig): [field: string, selector: string][] {
  const { agent, objects, terrain, start, score, health, win, lose, fields } = config;
  const tiles = typeof terrain === 'object' ? terrain : {};
  const expressions = [
    ...Object.entries({ start: [start].flat().join(' '), score, health, win, lose }),
    ...Object.entries(fields).map(([name, text]) => [`fields.${name}`, text]),
    ...objects.map(({ when }, index) => [`objects.${index}.when`, when]),
  ];
  return [
    ['agent.select', agent?.select],
    ...objects.map(({ select }, index) => [`objects.${index}.select`, select]),
    ['terrain.solid_tiles', tiles.solid_tiles],
    ['terrain.floor_tiles', tiles.floor_tiles],
    ...expressions.flatMap(([field, text = '']) =>
      Array.from(text.matchAll(SELECTOR_ARGUMENT), (match) => [field, match[2]]),
    ),
  ].filter((entry): entry is [string, string] => entry[1] !== undefined);
}

function listCandidates(kind: string, { files, scenes, scripts }: ProjectIndex): string[] {
  if (kind === 'scene')
    return [...files.keys()].filter((name) => /\.(t?scn|glb|gltf|blend|fbx)$/.test(name)).map(toResourcePath);
  const nodes = [...scenes.values()].flatMap((scene) => scene.nodes);
  const inScripts = [...scripts.values()].flatMap((source) =>
    Array.from(source.matchAll(kind === 'group' ? GROUP_IN_SCRIPT : NAME_IN_SCRIPT), ([, text]) => text!),
  );
  return [...inScripts, ...nodes.flatMap(({ name, groups }) => (kind === 'group' ? groups : name))];
}

/** As Godot's `String.match`. */
function createPattern(glob: string): RegExp {
  const parts = glob.split(/\*+/).map((part) =>
    part
      .split('?')
      .map((text) => RegExp.escape(text))
      .join('.'),
  );
  return new RegExp(`^${parts.join('.*')}$`);
}
