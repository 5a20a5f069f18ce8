// The order of collecting and crafting, once every recipe and place is known.
import { distance, type Position } from '../../common/geometry.ts';
import type { LearnedRecipe } from '../../memory/strategy/schemas.ts';
import { countOf } from '../../protocol/world.ts';
import type { KnownLocation } from '../world.ts';

/** The search doubles with each task. */
const MAX_TASKS = 10;

export interface Task {
  item: string;
  /** Absent for a resource. */
  recipe?: LearnedRecipe;
  /** Where it can be done. */
  options: { location: KnownLocation; missCost: number }[];
}

interface TaskRoute {
  cost: number;
  first?: { task: Task; location: KnownLocation };
}

/** The start of the shortest route that does each task after those of its inputs; undefined if there is none. */
export function planTaskRoute(start: Position, allTasks: readonly Task[]): TaskRoute['first'] {
  const solved = new Map<string, TaskRoute>();
  const solve = (from: Position, tasks: readonly Task[]): TaskRoute =>
    solved.getOrInsertComputed(JSON.stringify([from, tasks.map(({ item }) => item)]), () => {
      let best: TaskRoute = { cost: tasks.length === 0 ? 0 : Infinity };
      for (const task of tasks) {
        const others = tasks.filter((other) => other !== task);
        if (others.some(({ item }) => countOf(task.recipe?.inputs ?? {}, item) > 0)) continue;
        for (const { location, missCost } of task.options) {
          const cost = distance(from, location.position) + missCost + solve(location.position, others).cost;
          if (cost < best.cost) best = { cost, first: { task, location } };
        }
      }
      return best;
    });
  return allTasks.length > MAX_TASKS ? undefined : solve(start, allTasks).first;
}
