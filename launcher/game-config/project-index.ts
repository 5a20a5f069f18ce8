// The scenes and scripts of a project, read from its text files without the engine.
import { toResourcePath, type ProjectFiles } from '../godot/project.ts';

export interface SceneNode {
  name: string;
  /** From the scene's root; undefined for the root itself. */
  parent: string | undefined;
  /** These three include what the node inherits from the scene that it instantiates. */
  type: string;
  script: string | undefined;
  groups: string[];
  /** The scene that it instantiates. */
  instance: string | undefined;
  /** Its property lines. */
  properties: string;
}

export interface Scene {
  path: string;
  uid: string | undefined;
  /** The root comes first. */
  nodes: SceneNode[];
}

const SECTION_START = /^(?=\[(?:gd_scene|ext_resource|sub_resource|node|connection|editable)\b)/m;

const getAttribute = (header: string, name: string) =>
  new RegExp(String.raw`\b${name}="((?:[^"\\]|\\.)*)"`).exec(header)?.[1];

export const listStrings = (source: string) =>
  Array.from(source.matchAll(/"([^"\n]*)"|'([^'\n]*)'/g), ([, double, single]) => double ?? single!);

export class ProjectIndex {
  readonly scenes = new Map<string, Scene>();
  /** The source of each GDScript file, without its comment lines. */
  readonly scripts = new Map<string, string>();

  constructor(readonly files: ProjectFiles) {
    for (const [name, content] of files) {
      const path = toResourcePath(name);
      if (path.startsWith('res://addons/agent_arena/')) continue;
      if (name.endsWith('.tscn')) this.scenes.set(path, parseScene(path, content.toString()));
      else if (name.endsWith('.gd')) this.scripts.set(path, content.toString().replace(/^[ \t]*#.*$/gm, ''));
    }
    for (const { nodes } of this.scenes.values()) for (const node of nodes) this.#inherit(node);
  }

  /** `reference` is a res:// path or a uid. */
  findScene(reference: string | undefined): Scene | undefined {
    return this.scenes.values().find(({ path, uid }) => reference === path || (uid && reference === uid));
  }

  /** `reference` is a res:// path or a uid. */
  findScriptSource(reference: string): string | undefined {
    const uidFile = this.files
      .entries()
      .find(([name, uid]) => name.endsWith('.gd.uid') && uid.toString().trim() === reference);
    return this.scripts.get(uidFile ? toResourcePath(uidFile[0].slice(0, -'.uid'.length)) : reference);
  }

  /** The nodes of `scene`, and of every scene that it instantiates. */
  listNodes(scene: Scene | undefined, visited = new Set<Scene>()): SceneNode[] {
    if (!scene || visited.has(scene)) return [];
    visited.add(scene);
    return scene.nodes.flatMap((node) => [
      node,
      ...this.listNodes(this.scenes.get(node.instance ?? ''), visited),
    ]);
  }

  #inherit(node: SceneNode): void {
    const visited = new Set<SceneNode>();
    let base = this.scenes.get(node.instance ?? '')?.nodes[0];
    for (; base && !visited.has(base); base = this.scenes.get(base.instance ?? '')?.nodes[0]) {
      visited.add(base);
      node.type ||= base.type;
      node.script ??= base.script;
      node.groups = [...new Set([...node.groups, ...base.groups])];
    }
  }
}

function parseScene(path: string, text: string): Scene {
  const resources = new Map<string | undefined, string | undefined>();
  const getResource = (source: string, key: string) =>
    resources.get(
      new RegExp(String.raw`(?:^| )${key} ?= ?ExtResource\( ?"?([^") ]+)`, 'm').exec(source)?.[1] ?? '',
    );
  const scene: Scene = { path, uid: undefined, nodes: [] };
  for (const section of text.split(SECTION_START)) {
    const [header = ''] = section.split('\n', 1);
    const properties = section.slice(header.length);
    if (header.startsWith('[gd_scene')) scene.uid = getAttribute(header, 'uid');
    if (header.startsWith('[ext_resource'))
      resources.set(getAttribute(header, 'id'), getAttribute(header, 'path'));
    if (!header.startsWith('[node')) continue;
    scene.nodes.push({
      name: getAttribute(header, 'name') ?? '',
      parent: getAttribute(header, 'parent'),
      type: getAttribute(header, 'type') ?? '',
      script: getResource(properties, 'script'),
      groups: listStrings(/groups=\[(.*?)\]/.exec(header)?.[1] ?? ''),
      instance: getResource(header, 'instance'),
      properties,
    });
  }
  return scene;
}
