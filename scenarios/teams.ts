import { getTeamMembers, type Scenario } from './schema.ts';

/** Adds each team's agent ids to its entry in `setups`. */
export function resolveTeams<Setup>(
  scenario: Scenario,
  setups: Record<string, Setup> = {},
): (Setup & { members: string[] })[] {
  const members = getTeamMembers(scenario);
  return Object.entries(setups).map(([name, setup]) => {
    if (Object.hasOwn(members, name)) return { ...setup, members: members[name]! };
    const names = Object.keys(members);
    const hint = names.length > 0 ? `Use ${names.join(' or ')}` : 'Play one with teams, such as team_capture';
    throw new Error(`The scenario ${scenario.name} has no team "${name}". ${hint}.`);
  });
}
