import { useState } from 'preact/hooks';
import type { Answer } from '../../../rag/answer.ts';
import { useApi } from '../api-client.ts';
import { Card, MemoryOff, LoadingStatus } from '../components/common.tsx';
import { useLink, useSession } from '../session.ts';

const MATCH_BADGES: Record<Answer['match'], { tone: string; text: string }> = {
  direct: { tone: 'success', text: 'direct answer' },
  related: { tone: 'partial', text: 'related facts only' },
  none: { tone: 'interrupted', text: 'no match' },
};

export function AskView() {
  const { overview, agent, rows, route, change } = useSession();
  const { scenario } = route;
  const link = useLink();
  const [attempt, setAttempt] = useState(0);
  const question = overview.memory === false ? undefined : route.q?.trim();
  const { data, error, stale } = useApi(
    'ask',
    question ? { agent: agent.id, question, ...(scenario && { scenario }) } : undefined,
    attempt,
  );
  if (overview.memory === false) return <MemoryOff />;

  const scenarios = [...new Set([...rows.map((row) => row.scenario), scenario ?? []].flat())].sort();
  const items = Object.keys(
    rows.findLast(
      (row) => row.scenario === (scenario ?? row.scenario) && Object.keys(row.collected).length > 0,
    )?.collected ?? {},
  );
  const examples = ['What hurt me?', ...items.slice(0, 3).map((item) => `Where did I find ${item}?`)];
  const onSubmit = (event: Event) => {
    event.preventDefault();
    const q = new FormData(event.target as HTMLFormElement).get('q') as string;
    if (q === route.q) setAttempt(attempt + 1);
    else location.hash = link({ view: 'ask', q, scenario });
  };
  return (
    <>
      <div class="intro">
        <h2>Ask {agent.id} what it has experienced</h2>
        <p class="muted">
          This calls <code>ask_experience</code>, the agent’s own tool, on its finished episodes.
        </p>
      </div>
      <form class="question" onSubmit={onSubmit}>
        <input
          key={route.q}
          name="q"
          type="text"
          aria-label="Question"
          placeholder="Ask in plain words"
          autocomplete="off"
          defaultValue={route.q}
          maxLength={2000}
          required
          ref={focusInput}
        />
        <button class="primary">Ask</button>
      </form>
      {scenarios.length > 1 && (
        <label class="row question-scope">
          <span class="muted">About</span>
          <select
            aria-label="Scenario"
            value={scenario ?? ''}
            onChange={({ currentTarget }) => change({ scenario: currentTarget.value || undefined })}
          >
            <option value="">
              {scenarios.length > overview.maxAskedScenarios
                ? `the latest ${overview.maxAskedScenarios} scenarios`
                : 'every scenario'}
            </option>
            {scenarios.map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        </label>
      )}
      <div class="examples">
        {examples.map((q) => (
          <a key={q} href={link({ view: 'ask', q, scenario })}>
            {q}
          </a>
        ))}
      </div>
      <div aria-live="polite" class="stack">
        {question && (stale || !data) && <LoadingStatus error={error} text="Searching…" />}
        {data && !stale && (
          <Card
            title="Answer"
            aside={
              <span class={`badge ${MATCH_BADGES[data.match].tone}`}>{MATCH_BADGES[data.match].text}</span>
            }
          >
            <p class="answer">{data.answer}</p>
            <p class="muted read-as">
              Read as <code>{data.read_as}</code>
            </p>
            {data.evidence.length > 0 && <h3>Evidence</h3>}
            <ol class="evidence">
              {data.evidence.map(({ episode, tick, text }, index) => (
                <li key={index}>
                  <a href={link({ view: 'episode', episode, tick })}>
                    <span>{text}</span>
                    <span class="badge accent">
                      episode {episode}, tick {tick} →
                    </span>
                  </a>
                </li>
              ))}
            </ol>
          </Card>
        )}
      </div>
    </>
  );
}

function focusInput(input: HTMLInputElement | null): void {
  input?.focus();
}
