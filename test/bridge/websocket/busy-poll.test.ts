import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { AdaptiveBusyPoll } from '../../../bridge/websocket/busy-poll.ts';

let now;
beforeEach(() => {
  now = 0;
  vi.useFakeTimers({ toFake: ['setImmediate'] });
  vi.spyOn(performance, 'now').mockImplementation(() => now);
});
afterEach(() => void vi.useRealTimers().restoreAllMocks());

function isPollingAfterOneTurn() {
  vi.advanceTimersToNextTimer();
  return vi.getTimerCount() > 0;
}

test('the loop polls from a reply until the next message', () => {
  const busyPoll = new AdaptiveBusyPoll();
  busyPoll.onReplySent();
  expect(isPollingAfterOneTurn()).toBe(true);
  busyPoll.onMessageReceived();
  expect(isPollingAfterOneTurn()).toBe(false);
});

/** Replies to a game that takes `gameMs` for a tick, and counts the times that the loop polled for it. */
function countPolls(busyPoll, replies, gameMs) {
  let polls = 0;
  for (let reply = 0; reply < replies; reply++) {
    busyPoll.onReplySent();
    polls += vi.getTimerCount();
    now += gameMs;
    vi.advanceTimersToNextTimer();
    busyPoll.onMessageReceived();
    vi.advanceTimersToNextTimer();
  }
  return polls;
}

test('a slow game is rarely polled for, until it is fast again', () => {
  const busyPoll = new AdaptiveBusyPoll();
  expect(countPolls(busyPoll, 5000, 16)).toBeLessThan(15);
  expect(countPolls(busyPoll, 5000, 0.1)).toBeGreaterThan(3900);
});

test('one slow tick costs a fast game only a few polls', () => {
  const busyPoll = new AdaptiveBusyPoll();
  countPolls(busyPoll, 1, 16);
  expect(countPolls(busyPoll, 100, 0.1)).toBeGreaterThan(95);
});
