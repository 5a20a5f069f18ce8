// Whether a scenario's objective can be met at all.
type Counts = Record<string, number>;

interface Economy {
  objective: Counts;
  resources: { type: string; clusters: number; per_cluster: number }[];
  recipes: { item: string; inputs: Counts }[];
}

/** Returns the first field that makes the objective unreachable, and an error message. */
export function findUnreachableObjective({
  objective,
  resources,
  recipes,
}: Economy): [string, string] | undefined {
  // Processes recipes in topological order, so that an item's demand is complete before it is propagated.
  const demand = new Map(Object.entries(objective));
  for (let remaining = recipes; remaining.length > 0;) {
    const intermediates = remaining.filter(({ item }) =>
      remaining.some(({ inputs }) => Object.hasOwn(inputs, item)),
    );
    if (intermediates.length === remaining.length) {
      const items = remaining.map(({ item }) => item).join(', ');
      return ['recipes', `some of ${items} form a cycle; remove one from the inputs`];
    }
    for (const { item, inputs } of remaining.filter((recipe) => !intermediates.includes(recipe))) {
      for (const [input, count] of Object.entries(inputs)) {
        demand.set(input, (demand.get(input) ?? 0) + count * (demand.get(item) ?? 0));
      }
    }
    remaining = intermediates;
  }
  for (const { type, clusters, per_cluster: perCluster } of resources) {
    const [required, maxAvailable] = [demand.get(type) ?? 0, clusters * perCluster];
    if (required > maxAvailable) {
      return [
        'objective',
        `requires ${required} ${type}, but at most ${maxAvailable} spawn; increase clusters or per_cluster`,
      ];
    }
  }
  return undefined;
}
