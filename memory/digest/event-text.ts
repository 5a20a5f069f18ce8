import { formatPosition, round } from '../../common/geometry.ts';
import { formatCounts } from '../../protocol/world.ts';
import type { EpisodeEvent } from './events.ts';

/** `unlocated` is for a reader on another map; `generic` also omits figures, so that repeats read alike. */
export type TextStyle = 'full' | 'unlocated' | 'generic';

export function describeEvent(event: EpisodeEvent, style: TextStyle = 'full'): string {
  const {
    subject,
    count,
    amount = 0,
    health = 0,
    inputs = {},
    station,
    action,
    message = '',
    region,
  } = event;
  const hasFigures = style !== 'generic';
  const coordinates = hasFigures && region ? ` at ${formatPosition(event.position)}` : '';
  const where = region === undefined || style === 'unlocated' ? '' : ` in the ${region}${coordinates}`;
  const name = `${event.is_hidden ? 'hidden ' : ''}${event.is_moving ? 'moving ' : ''}${subject}`;
  const counted = hasFigures && count !== undefined ? `${count} ${name}` : name;
  switch (event.kind) {
    case 'found':
      return `Saw ${counted}${event.is_hazard ? `, a hazard${where && ','}` : ''}${where}.`;
    case 'collected':
      return `Collected ${counted}${where}.`;
    case 'crafted': {
      const from = hasFigures ? formatCounts(inputs) : Object.keys(inputs).join(', ');
      return `Crafted ${subject} from ${from || 'nothing'}${station ? ` at the ${station}` : ''}${where}.`;
    }
    case 'hurt':
      if (event.is_knockout)
        return `Hurt by ${name}${where}: lost ${hasFigures ? `${round(amount, 0)} ` : ''}health, and was knocked out.`;
      return `Hurt by ${name}${where}: lost ${hasFigures ? `${round(amount, 0)} health, ${round(health, 0)} left` : 'health'}.`;
    case 'died':
      return `Killed by ${name}${where}.`;
    case 'healed': {
      const range = hasFigures ? ` from ${round(health - amount, 0)} to ${round(health, 0)}` : '';
      return `Health rose${range}${action ? ` after ${action}` : ''}${where}.`;
    }
    case 'failed':
      return `${action} failed: ${message}${hasFigures && count! > 1 ? ` (${count} times)` : ''}`;
    case 'event':
      return message;
  }
}
