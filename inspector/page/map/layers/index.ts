import type { MapLayer } from '../scene.ts';
import { damageLayer } from './damage.ts';
import { groundLayer } from './ground.ts';
import { objectLayer } from './objects.ts';
import { pathLayer } from './paths.ts';
import { patrolLayer } from './patrols.ts';
import { placeLayer } from './places.ts';
import { routeLayer } from './routes.ts';
import { terrainLayer } from './terrain.ts';

/** From the bottom to the top. */
export const LAYERS: MapLayer[] = [
  groundLayer,
  terrainLayer,
  routeLayer,
  patrolLayer,
  placeLayer,
  objectLayer,
  pathLayer,
  damageLayer,
];
