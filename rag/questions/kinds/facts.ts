// Questions that a projection's `describeFacts` answers: what is unreachable, and what a contact or an input does.
import { equals } from '../../../memory/query/contract.ts';
import type { Fact, FactTopic } from '../../../memory/query/fact-source.ts';
import {
  listNames,
  type Finding,
  type Plan,
  type PlanContext,
  type Question,
  type QuestionKind,
} from '../../../memory/query/question.ts';

const MAX_FACTS = 12;
const ASKS_UNREACHABLE = `unreachable | not _{0,3} reach | reach _? not | (all|each) _{0,3} reach | reach all
  | ^ _{0,5} (unable | modal me not) (me|to)? (get|collect)`;
const ASKS_EFFECT = `which _? (do|modal) _{1,4} (do|go) (to me)? $ | (happen|worth|purpose) | do me get (from|for)`;

export const factKind: QuestionKind = {
  name: 'facts',
  phrases: {
    unreachable: `unreachable inaccessible unobtainable unattainable out_of_reach out_of_my_reach beyond_reach
      beyond_my_reach too_high too_far off_limits`,
    'not+unable': 'impossible',
    reach: 'reach reachable accessible access get_to get_at',
    touch: `run_into ran_into running_into hit hits hitting collide collision bump crash_into jump_on land_on stand_on
      contact_with`,
    press: 'press push click tap',
    button: 'button buttons key keys input inputs control controls',
  },
  examples: { 'What happens if I touch X?': ['What is the consequence of brushing against X?'] },
  plan(question) {
    if (question.has('episode|why')) return undefined;
    // What adds no item is collected by touching it.
    const asksMissed =
      question.has('has_contact_effect (?<! is_collected)') && question.has('lack|not collect|collect all');
    if ((asksMissed || question.has(ASKS_UNREACHABLE)) && !question.has('is_craftable|win|health'))
      return planUnreachable(question);
    if (question.has('past')) return undefined;
    const asksEffect = question.has(ASKS_EFFECT);
    if (
      question.has('has_contact_effect') &&
      (question.has('touch') || (asksEffect && !question.has('is_input|is_station')))
    ) {
      const types = listNames(question.takeAll('has_contact_effect'), 'type');
      const caveat = question.isYesNo ? 'I can give only the effect itself.' : undefined;
      question.take('count score');
      question.takeAll('touch|happen|worth|purpose|outcome|when|collect');
      if (caveat) question.takeAll('safe|danger|hurt|die');
      return {
        run: async (context) => ({ caveat, ...(await reportFacts(context, 'contact_effect', types)) }),
      };
    }
    const isAsked =
      asksEffect || question.has('(which|aux|each) button|how _* input|(distance|count ticks) _* input');
    if (question.isYesNo || !question.has('input|button') || question.has('win|overcome') || !isAsked)
      return undefined;
    const inputs = listNames(question.takeAll('input'), 'input');
    question.takeAll('press|button|act|happen|worth|purpose|outcome|when|each|use');
    // The effect of an input says how high and how fast it moves me.
    if (inputs.length > 0) question.take('count ticks');
    if (inputs.length > 0) question.takeAll('how|high|move|action');
    return { run: (context) => reportFacts(context, 'input_effect', inputs) };
  },
};

function planUnreachable(question: Question): Plan {
  const named = listNames(question.takeAll('type'), 'type');
  const asksAllReachable = !question.has('unreachable|not|lack');
  question.takeAll('unreachable|reach|collect|lack|where|place|area|member|category|all');
  question.take('not');
  // Nobody sets out to reach a hazard.
  const hazards = question.vocabulary.list('type').filter(({ traits }) => traits.has('is_hazard'));
  const excluded = named.length > 0 ? [] : hazards.map(({ name }) => name);
  return {
    async run(context) {
      const unreached = await reportFacts(context, 'unreachable', named, excluded);
      const finding = unreached.isEmpty ? await reportFacts(context, 'reached', named, excluded) : unreached;
      const hasVerdict = question.isYesNo && !finding.isEmpty;
      return { ...finding, verdict: hasVerdict ? asksAllReachable === (finding !== unreached) : undefined };
    },
  };
}

export async function reportFacts(
  context: PlanContext,
  topic: FactTopic,
  subjects: string[] = [],
  excluded: string[] = [],
): Promise<Finding> {
  const where = [equals('topic', topic), ...(subjects.length > 0 ? [equals('subject', subjects)] : [])];
  if (excluded.length > 0) where.push({ field: 'subject', op: '!=', value: excluded });
  const { rows, count } = await context.query<Fact>({ from: 'facts', where, count: MAX_FACTS });
  if (count === 0)
    return {
      text: 'I have learned nothing about that yet.',
      evidence: [],
      isEmpty: true,
    };
  const current = context.view.digest?.start.episode;
  return {
    text:
      rows.map(({ text }) => text).join(' ') +
      (count > rows.length ? ` There are ${count - rows.length} more.` : ''),
    evidence: rows.flatMap(({ episode, tick = 0, text, subject = '' }) =>
      episode === undefined
        ? []
        : {
            episode,
            tick,
            text,
            kind: topic,
            subject,
            source: episode === current ? 'current' : 'past',
            times: 1,
          },
    ),
  };
}
