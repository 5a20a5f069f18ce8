import { formatPosition, round } from '../common/geometry.ts';
import { checkGame, type GameCheck, type InputEffect } from '../evaluation/check-game.ts';
import { readProjectFile } from '../launcher/addon/project-file.ts';
import { findGameConfig, loadGameConfig } from '../launcher/game-config/load.ts';
import type { GameConfig } from '../launcher/game-config/schema.ts';
import { createInstallReporter, createStopSignal } from './session.ts';
import { logInfo, print } from './terminal.ts';

/** `note` is for what a few seconds of play cannot decide. */
type Finding = [status: 'ok' | 'note' | 'FAIL', text: string];

export async function runAddonCheck(project: string, flags: { gameConfig?: string }): Promise<void> {
  const gameConfig = findGameConfig((await readProjectFile(project)).directory, flags.gameConfig);
  if (gameConfig === undefined)
    throw new Error(`${project} has no arena.json to check. Draft one with \`arena addon init ${project}\`.`);
  const config = await loadGameConfig(gameConfig);
  logInfo(`Playing ${project} as ${gameConfig} describes.`);
  const onInstallProgress = createInstallReporter();
  const check = await checkGame({ project, gameConfig, signal: createStopSignal(), onInstallProgress });
  const findings = listFindings(check, config);
  print(
    `What the agent sees:\n\n${check.context.replace(/^/gm, '  ')}\n\nActions: ${check.actions.join(', ')}\n`,
  );
  for (const [status, text] of findings) print(`${status.padEnd(5)} ${text}`);
  if (findings.some(([status]) => status === 'FAIL')) process.exitCode = 1;
}

function listFindings(check: GameCheck, config: GameConfig): Finding[] {
  const { inputEffects, randomPlay, resetDifferenceTick, seedDifferenceTick, warnings } = check;
  const { seconds, scores, end, objectTypes } = randomPlay;
  const period = `${round(seconds, 1)} s of random play`;
  const inputFindings = inputEffects.map(describeInput);
  const unseenTypes = config.objects.map(({ type }) => type).filter((type) => !objectTypes.includes(type));
  const findings: (Finding | false)[] = [
    ...inputFindings,
    inputFindings.length > 0 &&
      inputFindings.every(([status]) => status !== 'ok') && [
        'FAIL',
        'inputs: none has an effect. If a title screen or a pause is in the way, set "scene" or "start".',
      ],
    objectTypes.length > 0 && ['ok', `objects: saw ${objectTypes.join(', ')}`],
    unseenTypes.length > 0 && ['note', `objects: saw no ${unseenTypes.join(', ')} in ${period}`],
    scores.length > 1
      ? ['ok', `score: went from ${round(scores[0]!)} to ${round(end.score)} in ${period}`]
      : [
          'note',
          `score: stayed at ${round(end.score)} in ${period}${config.score ? '' : ', since the file has none'}`,
        ],
    seconds === 0
      ? ['FAIL', `end: "${end.cause === 'objective' ? 'win' : 'lose'}" is true in the first tick`]
      : ['ok', `end: ${end.detail || 'time ran out'} after ${period}`],
    seedDifferenceTick === undefined
      ? ['ok', 'seed: a second run, with a slower agent, repeats exactly']
      : [
          'FAIL',
          `seed: a second run differs from tick ${seedDifferenceTick}. See "Resets and seeds" in docs/arena-json.md.`,
        ],
    resetDifferenceTick === undefined
      ? ['ok', 'reset: a second episode repeats the first exactly']
      : [
          resetDifferenceTick === 0 ? 'FAIL' : 'note',
          `reset: a second episode differs from tick ${resetDifferenceTick}. If state outlives the scene, reset it in "start".`,
        ],
    ...warnings.map((warning): Finding => ['note', warning]),
  ];
  return findings.filter((finding) => finding !== false);
}

function describeInput({ input, displacement, changes }: InputEffect): Finding {
  const effects = [
    ...(displacement ? [`moves the body by up to ${formatPosition(displacement)}`] : []),
    ...(changes.length > 0 ? [`changes ${changes.join(', ')}`] : []),
  ];
  return effects.length > 0
    ? ['ok', `input ${input}: ${effects.join('; ')}`]
    : ['note', `input ${input}: changes nothing that the agent sees at the start`];
}
