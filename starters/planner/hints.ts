// The positions that text memory mentions, as hints for the skills.
import type { LocationHint, Position, Turn } from 'agent-arena-bridge';

interface Mention {
  kind: string;
  subject: string;
  position?: Position;
  count?: number;
  is_hazard?: boolean;
}

const MAX_QUESTIONS = 10;
const MAX_MENTIONS = 100;
/** Text gives a position but no probability or size. The radius is in scales. */
const HINT = { confidence: 0.7, radius: 0.25 };

const HARM_QUESTION = 'What hurt or killed me?';

/** Spatial memory knows what is out of date, and text does not, so on a known map only deaths are used. */
export async function recallHints(turn: Turn, scale: number, isMapKnown = false): Promise<LocationHint[]> {
  const { recipes } = await turn.query('get_recipes');
  const stations = recipes.flatMap(({ station }) => station ?? []);
  const items = [turn.observation.needs, ...recipes.map(({ inputs }) => inputs)].flatMap(Object.keys);
  const getKind = ({ kind, subject, is_hazard: isHazard }: Mention) => {
    if (kind === 'hurt' || kind === 'died' || (kind === 'found' && isHazard)) return 'hazard';
    if (kind === 'found' && stations.includes(subject)) return 'station';
    return kind === 'collected' || (kind === 'found' && items.includes(subject)) ? 'resource' : 'other';
  };
  const mentions: Mention[] = isMapKnown
    ? (await turn.query('ask_experience', { question: HARM_QUESTION })).evidence.filter(
        ({ kind }) => kind === 'died',
      )
    : await recallMentions(turn, [...items, ...stations]);
  return mentions.flatMap((mention) => {
    const { subject: type, position, count = 1 } = mention;
    const kind = getKind(mention);
    const confidence = kind === 'other' ? 0 : HINT.confidence;
    return position ? { type, kind, position, count, confidence, radius: HINT.radius * scale } : [];
  });
}

async function recallMentions(turn: Turn, types: string[]): Promise<Mention[]> {
  const questions = [
    HARM_QUESTION,
    'What hazards did I see?',
    ...[...new Set(types)].map((type) => `Where did I find ${type}?`),
  ];
  const mentions: Mention[] = [];
  for (const question of questions.slice(0, MAX_QUESTIONS)) {
    mentions.push(...(await turn.query('ask_experience', { question, count: MAX_MENTIONS })).evidence);
  }
  const { episodes } = await turn.query('get_episode_summary', { count: 3 });
  const onThisMap = episodes.filter(({ map }) => map === turn.observation.map);
  return [...mentions, ...onThisMap.flatMap((episode) => episode.key_events)];
}
