import type { EventEmitter } from 'node:events';
import { stripControlCodes } from '../common/plain-text.ts';
import type { ArenaEvents } from './options.ts';

/** A problem that a program does not listen for becomes a process warning, so that none goes unseen. */
export function addDefaultWarningListeners(events: EventEmitter<ArenaEvents>): void {
  const warn = (event: keyof ArenaEvents, message: string) => {
    if (events.listenerCount(event) === 1) process.emitWarning(stripControlCodes(message), 'ArenaWarning');
  };
  events.on('warning', (message) => warn('warning', message));
  events.on('fault', (message) => warn('fault', message));
  events.on('hookFailed', ({ hook, message }) => warn('hookFailed', `Hook "${hook}" failed: ${message}`));
}

/** For a program that follows no events, and would otherwise see only a count. */
export function addFirstLostDecisionWarning(events: EventEmitter<ArenaEvents>): void {
  let warned = false;
  events.on('record', (record, { agentId }) => {
    if (warned || record.type !== 'decision' || record.action) return;
    warned = true;
    events.emit('warning', `${agentId} lost a decision: ${record.error}`);
  });
}
