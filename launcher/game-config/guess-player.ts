// Guesses which node a person controls, in which scene, and with which inputs.
import { rankBy, sum } from '../../common/lists.ts';
import { getStringSetting, listSettingKeys } from '../addon/project-file.ts';
import { listStrings, type ProjectIndex, type Scene, type SceneNode } from './project-index.ts';

export interface PlayerGuess {
  node: SceneNode;
  selector: string;
  /** Its own script, and those of the nodes under it. */
  source: string;
  /** The main scene, or one that contains the player if that does not. */
  level: Scene | undefined;
}

const READS_INPUT =
  /\bInput\.(get_(vector|axis|action)|is_(action|(physical_)?key))|\.is_action(_pressed)?\(/;
const PLAYER_NAME = /player|hero|character|avatar/i;
const BODY_TYPE = /^(CharacterBody|RigidBody|VehicleBody|Area)[23]D$/;
const UI_INPUTS = ['ui_left', 'ui_right', 'ui_up', 'ui_down', 'ui_accept'];
/** Inputs that act on the application and not in the game. */
const META_INPUT =
  /pause|screen|quit|exit|escape|menu|debug|restart|reset|reload_(scene|level)|mute|volume|cheat|console/i;
const MIN_PLAYER_SCORE = 5;

export function guessPlayer(index: ProjectIndex, mainScene: Scene | undefined): PlayerGuess | undefined {
  const inMainScene = new Set(index.listNodes(mainScene));
  const candidates = [...index.scenes.values()]
    .filter(({ path }) => !path.startsWith('res://addons/'))
    .flatMap((scene) =>
      scene.nodes
        .filter(({ type, script }) => script && /[23]D$/.test(type) && !type.startsWith('Camera'))
        .map((node) => {
          const source = getSubtreeSource(index, scene, node);
          const evidence = [
            READS_INPUT.test(index.scripts.get(node.script!) ?? '')
              ? 3
              : 2 * Number(READS_INPUT.test(source)),
            3 * Number([node.name, ...node.groups].some((name) => PLAYER_NAME.test(name))),
            3 * Number(BODY_TYPE.test(node.type)),
          ];
          // Among the uses of one scene, one that is placed in the main scene is best.
          const tieBreaker = Number(node.parent !== undefined) / 2 + Number(inMainScene.has(node)) / 4;
          return { node, scene, source, score: sum(evidence) + tieBreaker };
        }),
    );
  const [best] = rankBy(candidates, ({ score }) => score);
  if (!best || best.score < MIN_PLAYER_SCORE) return undefined;
  const { node, scene, source } = best;
  const isPlaced = node.parent !== undefined;
  const level = inMainScene.has(node) || !isPlaced ? mainScene : findOutermostScene(index, scene);
  return { node, source, level, selector: buildSelector(index, scene, node) };
}

function getSubtreeSource(index: ProjectIndex, scene: Scene, node: SceneNode): string {
  const path = node.parent === '.' ? node.name : `${node.parent}/${node.name}`;
  const children = scene.nodes.filter(
    ({ parent }) => node.parent === undefined || `${parent}/`.startsWith(`${path}/`),
  );
  const nodes = [node, ...children, ...index.listNodes(index.findScene(node.instance))];
  return [...new Set(nodes.map(({ script }) => index.scripts.get(script ?? '') ?? ''))].join('\n');
}

function findOutermostScene(index: ProjectIndex, scene: Scene): Scene {
  const containing = [...index.scenes.values()].filter((other) =>
    index.listNodes(other).includes(scene.nodes[0]!),
  );
  return rankBy(containing, (other) => index.listNodes(other).length)[0] ?? scene;
}

function buildSelector(index: ProjectIndex, scene: Scene, node: SceneNode): string {
  if (node.parent === undefined) return `scene:${scene.path}`;
  const hasNamesake = [...index.scenes.values()].some(({ nodes }) =>
    nodes.some(
      ({ name, script, type }) => name === node.name && script !== node.script && /[23]D$/.test(type),
    ),
  );
  const parentName = node.parent.split('/').at(-1)!;
  return `name:${hasNamesake && parentName !== '.' ? `${parentName}/` : ''}${node.name}`;
}

export function guessInputs(index: ProjectIndex, settings: string, player: PlayerGuess | undefined) {
  const mentioned = new Set(
    [...index.scripts].flatMap(([path, source]) =>
      path.startsWith('res://addons/') ? [] : listStrings(source),
    ),
  );
  const inPlayer = new Set(listStrings(player?.source ?? ''));
  const declared = listSettingKeys(settings, 'input').filter((action) => !action.startsWith('ui_'));
  // A game that builds the names at run time mentions none of them.
  const used = declared.some((action) => mentioned.has(action))
    ? declared.filter((action) => mentioned.has(action))
    : declared;
  const keys = Array.from(
    player?.source.matchAll(/\bKEY_([A-Z0-9]+)\b/g) ?? [],
    ([, key]) => `key:${key![0]}${key!.slice(1).toLowerCase()}`,
  );
  const all = [
    ...new Set([
      ...used,
      ...UI_INPUTS.filter((action) => (player ? inPlayer : mentioned).has(action)),
      ...keys,
    ]),
  ];
  const inputs = all.filter((input) => !META_INPUT.test(input));
  return { inputs, omitted: [...new Set([...declared, ...all])].filter((input) => !inputs.includes(input)) };
}

/** Returns each autoload's name and source. */
export function listAutoloads(index: ProjectIndex, settings: string): [name: string, source: string][] {
  return listSettingKeys(settings, 'autoload').map((name) => {
    const reference = getStringSetting(settings, 'autoload', name)?.replace(/^\*/, '') ?? '';
    return [name, index.findScriptSource(index.findScene(reference)?.nodes[0]?.script ?? reference) ?? ''];
  });
}
