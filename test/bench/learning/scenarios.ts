const ALIASES = {
  berry: 'zorp',
  wood: 'quib',
  stone: 'alk',
  fire: 'mirv',
  pit: 'blen',
  workbench: 'dax',
  torch: 'yol',
};

export function renameEntities(scenario) {
  return JSON.parse(
    JSON.stringify(scenario).replace(/\w+/g, (word) => (Object.hasOwn(ALIASES, word) ? ALIASES[word] : word)),
  );
}

/** Two free items with no description: boots make the agent faster, and a charm does nothing. */
export function addPlantedHabits(scenario) {
  const free = { inputs: {}, station: 'workbench', known: true, ticks: 1, description: '' };
  return {
    ...scenario,
    // Short enough that speed shows in the score.
    max_ticks: 800,
    stations: [{ ...scenario.stations[0], count: 20 }],
    recipes: [
      { ...free, item: 'boots', effect: { speed: 8 } },
      { ...free, item: 'charm', effect: {} },
    ],
  };
}
