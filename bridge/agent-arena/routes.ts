import type { IncomingMessage } from 'node:http';
import type { z } from 'zod';
import {
  executeSchema,
  experienceSchema,
  MAX_BODY_BYTES,
  observeSchema,
  tickSchema,
  type CommandReply,
  type GameObservation,
} from './schemas.ts';
import { describeIssues, getErrorMessage, ABORT_EARLY } from '../../common/errors.ts';
import { assertNestingDepth } from '../../protocol/limits.ts';
import type { SessionHost } from '../session/contracts.ts';
import { HttpError, sendJson, type Route, type Routes } from '../routes.ts';
import { HttpAgent, type HttpGameOptions } from './http-agent.ts';

const MAX_AGENTS = 256;

/** The routes of Agent Arena's Python server, as a transport. */
export class AgentArenaRoutes {
  readonly #agents = new Map<string, HttpAgent>();
  readonly #metrics = { total_ticks: 0, total_observations: 0 };
  #isClosed = false;
  #lastErrorMessage = '';

  readonly routes: Routes = {
    '/': this.#createRoute('GET', '/', () => ({ status: 'running', metrics: this.#metrics })),
    '/health': this.#createRoute('GET', '/health', () => ({ status: 'ok' })),
    '/observe': this.#createRoute('POST', '/observe', async (body) => {
      const observation = parseBody(observeSchema, body);
      this.#metrics.total_ticks++;
      return { agent_id: observation.agent_id, ...(await this.#observe(observation)) };
    }),
    '/tick': this.#createRoute('POST', '/tick', async (body) => {
      const { tick, agents } = parseBody(tickSchema, body);
      // All entries are validated first, so that a rejected request has no effect.
      const parsedObservations = agents.map(({ agent_id, observations }) =>
        parseBody(observeSchema, { ...observations, agent_id, tick }),
      );
      this.#metrics.total_ticks++;
      const actions = parsedObservations.map(async (observation) => ({
        agent_id: observation.agent_id,
        action: await this.#observe(observation),
      }));
      return { tick, actions: await Promise.all(actions) };
    }),
    '/experience': this.#createRoute('POST', '/experience', (body) => {
      const experience = parseBody(experienceSchema, body);
      const agent = this.#agents.get(experience.agent_id);
      agent?.addExperience(experience);
      return agent ? { success: true } : { success: false, error: 'This agent has sent no observation yet.' };
    }),
    // The game echoes each move here after starting it.
    '/tools': this.#createRoute('POST', '/tools/execute', (body) => {
      const success = parseBody(executeSchema, body).tool === 'move_to';
      return { success, result: null, error: success ? '' : 'The bridge runs no tools for the game.' };
    }),
  };

  constructor(
    private readonly host: SessionHost,
    private readonly options: HttpGameOptions,
  ) {}

  /** Resolves once every open episode is stored. */
  async close(detail: string): Promise<void> {
    this.#isClosed = true;
    await Promise.all(Array.from(this.#agents.values(), (agent) => agent.leave(detail)));
  }

  async #observe(observation: GameObservation): Promise<CommandReply> {
    if (this.#isClosed) throw new HttpError(503, 'The bridge is stopping.');
    this.#metrics.total_observations++;
    const id = observation.agent_id;
    const agent = this.#agents.get(id) ?? this.#join(id);
    const reply = await agent.observe(observation);
    if (agent.fault === undefined) return reply;
    // The next observation joins again, in case the error has been resolved.
    if (this.#agents.get(id) === agent) this.#agents.delete(id);
    await agent.leave(agent.fault);
    throw new HttpError(503, agent.fault);
  }

  #join(id: string): HttpAgent {
    if (this.#agents.size >= MAX_AGENTS) {
      throw new HttpError(429, `${MAX_AGENTS} agents have joined already. Keep each agent_id the same.`);
    }
    const agent = new HttpAgent(this.host, id, this.options);
    this.#agents.set(id, agent);
    return agent;
  }

  #createRoute(method: 'GET' | 'POST', path: string, handle: (body: unknown) => unknown): Route {
    return async (request, response, url) => {
      if (url.pathname !== path) throw new HttpError(404, `There is no such route. Use ${path}.`);
      if (request.method !== method) {
        response.setHeader('allow', method);
        throw new HttpError(405, `Use ${method} for ${path}.`);
      }
      try {
        sendJson(response, await handle(method === 'POST' ? await readJson(request) : undefined));
      } catch (error) {
        // The game logs only the status, and repeats the invalid request on every tick.
        const message = `${path} was rejected: ${getErrorMessage(error)}`;
        if (message !== this.#lastErrorMessage && !this.#isClosed) this.host.onGameFault(message);
        this.#lastErrorMessage = message;
        throw error;
      }
    };
  }
}

async function readJson(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  await new Promise((resolve, reject) => {
    const rejectOversized = () =>
      reject(new HttpError(413, `The body is over the limit of ${MAX_BODY_BYTES} bytes.`));
    if (Number(request.headers['content-length']) > MAX_BODY_BYTES) return rejectOversized();
    let size = 0;
    // The rest of an oversized body is drained, or the client might not receive the response.
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_BODY_BYTES) rejectOversized();
      else chunks.push(chunk);
    });
    request.on('end', resolve).on('error', reject);
  });
  let body: unknown;
  try {
    body = JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
  } catch (error) {
    throw new HttpError(400, `The body is not valid JSON (${getErrorMessage(error)}).`);
  }
  assertNestingDepth(body);
  return body;
}

function parseBody<Schema extends z.ZodType>(schema: Schema, body: unknown): z.infer<Schema> {
  const parsed = schema.safeParse(body, ABORT_EARLY);
  if (parsed.success) return parsed.data;
  throw new HttpError(422, `Invalid body (${describeIssues(parsed.error)}). See docs/agent-arena.md.`);
}
