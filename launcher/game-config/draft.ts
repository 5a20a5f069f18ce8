// Drafts an arena.json from a project's text files. Each guess has a comment that gives its evidence.
import { posix } from 'node:path';
import { getStringSetting, type ProjectFile } from '../addon/project-file.ts';
import type { ProjectFiles } from '../godot/project.ts';
import { guessInputs, guessPlayer, listAutoloads, type PlayerGuess } from './guess-player.ts';
import { ProjectIndex, type Scene } from './project-index.ts';

/** With no `value`, the field is commented out and shows `example`. */
interface Entry {
  field: string;
  comment: string;
  value?: unknown;
  example?: unknown;
}

/** An expression for a node, and the source of its script. */
type Owner = [expression: string, source: string];

const OBJECT_TYPE = /^(Area|RigidBody|CharacterBody|AnimatableBody)[23]D$/;
const MAX_OBJECT_TYPES = 12;
const SCORE_WORDS = String.raw`score|points|coins?|gems?|gold|kills|collected`;
const GOAL_WORDS = new RegExp(
  String.raw`\b(${SCORE_WORDS}|goal|exit|finish|flag|door|portal|checkpoint|pick ?up|collect[ai]ble|key)s?\d*\b`,
);
const DIRECTION_WORDS = [
  /\b(left|west)\b/,
  /\b(right|east)\b/,
  /\b(up|north|forwards?)\b/,
  /\b(down|south|back(wards?)?)\b/,
];

export function draftGameConfig({ text }: ProjectFile, files: ProjectFiles, schemaPath: string): string {
  const index = new ProjectIndex(files);
  const mainScene = index.findScene(getStringSetting(text, 'application', 'run/main_scene'));
  const player = guessPlayer(index, mainScene);
  const level = player?.level ?? mainScene;
  const { inputs, omitted } = guessInputs(index, text, player);
  const owners: Owner[] = [
    ['scene', index.scripts.get(level?.nodes[0]?.script ?? '') ?? ''],
    ...listAutoloads(index, text),
    ['agent', index.scripts.get(player?.node.script ?? '') ?? ''],
    ...index
      .listNodes(level)
      .filter(
        ({ parent, script, instance }) =>
          parent !== undefined && script && !isObjectScene(index.findScene(instance)),
      )
      .map(({ name, script }): Owner => [`find('name:${name}')`, index.scripts.get(script!) ?? '']),
  ];
  const objects = player ? [...guessObjects(index, player), ...guessTriggers(player)] : [];
  const loss = guessLoss(index, owners, player);
  const isSurvival = loss.value !== undefined && !objects.some(({ type }) => GOAL_WORDS.test(type));
  const entries: (Entry | false | undefined)[] = [
    { field: '$schema', comment: '', value: schemaPath },
    {
      field: 'goal',
      comment: 'Rewrite this: it is all that a model is told of the game.',
      value: 'Get as high a score as you can.',
    },
    level !== mainScene && {
      field: 'scene',
      comment: 'The main scene has no player, and this one does.',
      value: level?.path,
    },
    {
      field: 'agent',
      comment: player
        ? `The ${player.node.type} with the script ${player.node.script}.`
        : 'No body was found, so this is a game of menus.',
      value: player && { select: player.selector },
      example: { select: 'name:Player' },
    },
    {
      field: 'inputs',
      comment: `The inputs that scripts read.${omitted.length > 0 ? ` Left out: ${omitted.join(', ')}.` : ''}`,
      value: inputs,
    },
    /mouse_position|InputEventMouse/.test(player?.source ?? '') && {
      field: 'mouse',
      comment: "The player's script reads the mouse.",
      value: true,
    },
    player && guessMoveTo(inputs, player),
    player && {
      field: 'objects',
      comment: 'Scenes with a body or an area, and areas in the level. Delete those that do not matter.',
      value: objects,
    },
    guessStart(index, level),
    guessScore(owners, player, isSurvival),
    { field: 'win', comment: 'Not guessed.', example: "has_text('You win')" },
    loss,
    { field: 'max_seconds', comment: 'In game time.', value: 60 },
  ];
  const lines = entries.flatMap((entry) => (entry ? formatEntry(entry) : []));
  return `{\n${lines
    .map((line) => `  ${line}`)
    .join('\n')
    .replace(/,$/, '')}\n}\n`;
}

function formatEntry({ field, comment, value, example }: Entry): string[] {
  const format = (item: unknown) =>
    JSON.stringify(item, null, 1)
      .replace(/\n\s*/g, ' ')
      .replace(/(\[) | (\])/g, '$1$2');
  const [first, ...rest] =
    field === 'objects' && Array.isArray(value) && value.length > 0
      ? ['[', ...value.map((item, index) => `  ${format(item)}${index < value.length - 1 ? ',' : ''}`), '],']
      : [`${format(value ?? example)},`];
  return [
    ...(comment ? [`// ${comment.replace(/\s+/g, ' ')}`] : []),
    `${value === undefined ? '// ' : ''}"${field}": ${first}`,
    ...rest,
  ];
}

function guessMoveTo(inputs: string[], { source }: PlayerGuess): Entry | undefined {
  // An input with two direction words, such as left_move_up, belongs to one of several players.
  const directions = DIRECTION_WORDS.map((pattern) =>
    inputs.find((input) =>
      DIRECTION_WORDS.every((other) => other.test(toLowerCaseWords(input)) === (other === pattern)),
    ),
  );
  if (directions.includes(undefined) || /jump|thrust|steer/i.test(source)) return undefined;
  return { field: 'move_to', comment: 'The player seems to walk in four directions.', value: directions };
}

function isObjectScene(scene: Scene | undefined): boolean {
  const [root, ...children] = scene?.nodes ?? [];
  const hasArea = children.some(({ parent, type }) => parent === '.' && /^Area[23]D$/.test(type));
  // An area under a level's root is a trigger in it, and a level has many more nodes.
  return (
    root !== undefined &&
    (OBJECT_TYPE.test(root.type) ||
      (hasArea &&
        /[23]D$/.test(root.type) &&
        !children.some(({ type }) => /TileMap|GridMap|Camera|CanvasLayer/.test(type))))
  );
}

function guessObjects(index: ProjectIndex, { node, level }: PlayerGuess) {
  const playerScenes = new Set(
    [node, ...index.listNodes(index.findScene(node.instance))].map(({ instance }) => instance),
  );
  const placed = new Set(index.listNodes(level).map(({ instance }) => instance));
  const isReferenced = ({ path, uid }: Scene) =>
    index.files
      .entries()
      .some(
        ([name, content]) =>
          /\.(gd|tscn|tres)$/.test(name) &&
          !path.endsWith(name) &&
          [path, uid ?? path].some((text) => content.includes(text)),
      );
  return [...index.scenes.values()]
    .filter(
      (scene) =>
        isObjectScene(scene) && !playerScenes.has(scene.path) && scene.nodes[0]!.script !== node.script,
    )
    .filter((scene) => scene !== level && !/hit_?box|hurt_?box/i.test(scene.path) && isReferenced(scene))
    .toSorted((a, b) => Number(placed.has(b.path)) - Number(placed.has(a.path)))
    .slice(0, MAX_OBJECT_TYPES)
    .map(({ path }) => ({
      type: toLowerCaseWords(posix.basename(path, '.tscn')),
      select: `scene:${path}`,
    }));
}

/** Areas that are built in the level itself, such as an exit. */
function guessTriggers({ level, node: player }: PlayerGuess) {
  const names = (level?.nodes ?? [])
    .filter(({ type, instance, parent }) => /^Area[23]D$/.test(type) && !instance && parent !== undefined)
    .filter(({ name, parent }) => ![name, ...parent!.split('/')].includes(player.name))
    .map(({ name }) => name.replace(/(?<=\D)\d+$/, '*'));
  return [...new Set(names)]
    .filter((name) => !names.includes(`${name}*`) && !/^Area[23]D/.test(name))
    .slice(0, MAX_OBJECT_TYPES)
    .map((name) => ({ type: toLowerCaseWords(name.replace('*', '')), select: `name:${name}` }));
}

function toLowerCaseWords(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])|[_-]/g, ' ').toLowerCase();
}

function guessStart(index: ProjectIndex, level: Scene | undefined): Entry | undefined {
  const text = index
    .listNodes(level)
    .filter(({ type, properties }) => type === 'Button' && !properties.includes('\nvisible = false'))
    .map(({ properties }) => /^text = "([^"'\n]*)"/m.exec(properties)?.[1] ?? '')
    .find((caption) => /^(start|play|begin|new)( game)?!?$/i.test(caption));
  return text === undefined
    ? undefined
    : { field: 'start', comment: 'A button in the scene.', value: `press('${text}')` };
}

/** Returns an expression for the first variable whose whole name matches one of `patterns`, tried in order. */
function findVariable(owners: Owner[], ...patterns: string[]): string | undefined {
  for (const pattern of patterns) {
    // Not one that holds a node, a text or a collection.
    const declaration = new RegExp(
      String.raw`^(?:@export )?var (_?(?:${pattern}))\b *(?:: *(?:int|float)\b|:?= *[\w-][\w.]*\s*(?:[:#]|$)|\r?$)`,
      'im',
    );
    for (const [owner, source] of owners) {
      const name = declaration.exec(source)?.[1];
      if (name) return `${owner}.${name}`;
    }
  }
  return undefined;
}

function guessScore(owners: Owner[], player: PlayerGuess | undefined, isSurvival: boolean): Entry {
  const variable = findVariable(
    owners,
    SCORE_WORDS,
    String.raw`(?:current_|total_|player_|num_)?(?:${SCORE_WORDS})_?(?:count|collected|total)?`,
  );
  if (variable) return { field: 'score', comment: 'A variable with a name like a score.', value: variable };
  const signal = /^signal (\w*(?:collect|pick|scor)\w*)/m.exec(player?.source ?? '')?.[1];
  if (signal)
    return {
      field: 'score',
      comment: 'A signal of the player.',
      value: `count_signal('${player!.selector}', '${signal}')`,
    };
  // In a game with a goal, a score of time would reward delay.
  if (!isSurvival) return { field: 'score', comment: 'Not guessed.', example: 'scene.score' };
  return {
    field: 'score',
    comment: 'The game can be lost, and no score or goal was found, so this counts the time survived.',
    value: 'seconds',
  };
}

function guessLoss(index: ProjectIndex, owners: Owner[], player: PlayerGuess | undefined): Entry {
  const source = index.scripts.get(player?.node.script ?? '') ?? '';
  const health = findVariable(
    [['agent', source], ...owners.filter(([owner]) => /^[A-Z]/.test(owner))],
    '(?:current_|player_)?(?:health|hp|lives)',
  );
  // With no health, one hit is fatal.
  const signal = new RegExp(
    String.raw`^signal (\w*(?:died|dead|death|killed|game_over)\w*${health ? '' : '|hit'})\b`,
    'm',
  ).exec(source)?.[1];
  const conditions = [
    signal ? `count_signal('${player!.selector}', '${signal}') > 0` : health && `${health} <= 0`,
    index.scripts.values().some((script) => script.includes('reload_current_scene')) && 'reloads > 0',
  ].filter(Boolean);
  if (conditions.length === 0)
    return { field: 'lose', comment: 'Not guessed.', example: 'abs(agent.position.y) > 1000' };
  return {
    field: 'lose',
    comment: "From the player's signals and health, and any script that reloads the scene.",
    value: conditions.join(' or '),
  };
}
