import { z } from 'zod';
import type { ToolSpec } from '../agent/contract.ts';
import { findTool, parseInput, ToolError } from '../agent/tool-registry.ts';
import type { Fields } from '../protocol/world.ts';
import { bindGameActions } from './game-actions.ts';
import { evade } from './inputs/evade.ts';
import { craft, gather } from './inventory/gather.ts';
import { playMenu } from './menus/play-menu.ts';
import { goTo } from './movement/go-to.ts';
import { parseArguments, splitStepList, splitStepText } from './plans/step-text.ts';
import { repeatWin } from './repeat-win.ts';
import type { Skill, SkillStep } from './skill.ts';

/** Every skill, in the order in which they are offered. */
const SKILLS = [gather, craft, goTo, evade, playMenu, repeatWin];
/** Names the bridge's skill even if another tool has its name. No game action can contain a colon. */
const SKILL_PREFIX = 'skill:';
const MAX_PLAN_STEPS = 100;
const MAX_STEP_CHARS = 2000;

const stepText = z.string().max(MAX_STEP_CHARS);
const stepObject = z.object({ tool: z.string(), params: z.record(z.string(), z.unknown()).optional() });
const STEPS_DESCRIPTION = 'Such as "gather TYPE 3", "go_to NAME".';

export const PLAN_TOOL: ToolSpec = {
  name: 'plan',
  description: 'Run several actions in order. Adjacent gathers share one route.',
  schema: z.object({
    steps: z
      .array(z.union([stepText, stepObject]))
      .min(1)
      .max(MAX_PLAN_STEPS)
      .describe(STEPS_DESCRIPTION),
  }),
  offeredSchema: z.object({ steps: z.array(z.string()).describe(STEPS_DESCRIPTION) }),
};

export const CONTINUE_TOOL: ToolSpec = {
  name: 'continue',
  description: 'Resume what was stopped.',
  schema: z.object({}),
};

/** The skills that one game's actions allow, and the names that they go by. */
export class SkillCatalog {
  /** Those whose names no other tool has. */
  readonly offered: ToolSpec[];
  readonly #available: ToolSpec[];

  constructor(
    private readonly actions: readonly ToolSpec[],
    queryTools: readonly ToolSpec[],
  ) {
    const bindings = bindGameActions(actions);
    const takenNames = new Set([...actions, ...queryTools].map(({ name }) => name));
    this.#available = [...SKILLS.filter((skill) => skill.isAvailable(bindings)), PLAN_TOOL, CONTINUE_TOOL];
    this.offered = this.#available.filter(({ name }) => !takenNames.has(name));
  }

  /** The skill, or the plan tool, that `name` stands for. */
  find(name: string): ToolSpec | undefined {
    return name.startsWith(SKILL_PREFIX)
      ? this.#available.find((tool) => SKILL_PREFIX + tool.name === name)
      : this.offered.find((tool) => tool.name === name);
  }

  getName(tool: ToolSpec): string {
    return this.offered.includes(tool) ? tool.name : SKILL_PREFIX + tool.name;
  }

  parseSteps(steps: readonly (z.infer<typeof stepObject> | string)[], defaultHeight: number): SkillStep[] {
    const isSkill = (name: string) => this.find(name) !== undefined;
    const allSteps = steps.flatMap<(typeof steps)[number]>((step) =>
      typeof step === 'string' ? splitStepList(step, isSkill) : step,
    );
    if (allSteps.length > MAX_PLAN_STEPS)
      throw new ToolError(`A plan has at most ${MAX_PLAN_STEPS} steps; this one has ${allSteps.length}.`);
    return allSteps.map((step) => this.parseStep(step, defaultHeight));
  }

  /** Throws a ToolError if the step is invalid. */
  parseStep(step: z.infer<typeof stepObject> | string, defaultHeight: number): SkillStep {
    const { tool: name, argumentText } =
      typeof step === 'string' ? splitStepText(step) : { ...step, argumentText: '' };
    const isStepTool = (tool: ToolSpec | undefined) => tool !== PLAN_TOOL && tool !== CONTINUE_TOOL;
    const skill = isStepTool(this.find(name)) ? (this.find(name) as Skill | undefined) : undefined;
    const spec = skill ?? findTool([...this.offered.filter(isStepTool), ...this.actions], name, 'plan step');
    const input = typeof step === 'string' ? parseArguments(argumentText, spec, defaultHeight) : step.params;
    return { tool: skill ? this.getName(skill) : name, params: parseInput(spec, input) as Fields, skill };
  }
}
