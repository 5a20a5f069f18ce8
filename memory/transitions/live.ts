import type { ControlDigest } from '../digest/control/control.ts';
import type { EpisodeDigest } from '../digest/digest.ts';
import type { Terrain } from '../../protocol/senses.ts';
import type { Area } from './area.ts';
import type { MapExperience } from './experience.ts';

/** A copy of the stored transitions, which follows the episode in progress. */
export class LiveExperience {
  readonly #control: ControlDigest;
  #transitionCount = 0;
  #footholdCount = 0;
  #terrain: Terrain | undefined;

  constructor(
    readonly experience: MapExperience,
    private readonly digest: EpisodeDigest,
  ) {
    this.#control = digest.control!;
  }

  /** The current scene's, as of the latest tick. */
  getArea(): Area {
    const { body, transitions: tracker, footholds } = this.#control.readTick();
    const getArea = (scene: string) =>
      this.experience.getArea(scene, body, body.isPresent || footholds.length > 0);
    const area = getArea(tracker.scene);
    const { terrain } = this.digest.observer.senses ?? {};
    if (terrain && terrain !== this.#terrain) area.terrain.addWindow(terrain, body.point, false);
    this.#terrain = terrain;
    for (const { scene, point } of footholds.slice(this.#footholdCount)) getArea(scene).addFoothold(point);
    this.#footholdCount = footholds.length;
    for (const transition of tracker.transitions.slice(this.#transitionCount))
      getArea(transition.scene).addOutcome({ ...transition, episode: this.digest.start.episode });
    this.#transitionCount = tracker.transitions.length;
    return area;
  }
}
