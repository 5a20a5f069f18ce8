// What a kind of memory needs in order to answer its own questions in `ask_experience`.
import type { Position } from '../../common/geometry.ts';
import type { Outcome } from '../episodic/schemas.ts';
import type { MemoryView } from '../store/projection.ts';
import type { MemoryQuery, QueryResult, QueryScope } from './contract.ts';
import type { Entity, EntityRole, Vocabulary } from './vocabulary.ts';

export interface Evidence {
  episode: number;
  tick: number;
  text: string;
  /** Such as `found`, `collected`, `hurt`, `recipe` or `lesson`. */
  kind: string;
  subject: string;
  /** Absent if it was on another map, or is no longer there. */
  position?: Position;
  /** How many objects or items. */
  count?: number;
  is_hazard?: boolean;
  source: 'current' | 'past';
  /** How often the like has happened; the text is of one of those times. */
  times: number;
  /** Of the episode, once it has ended. */
  outcome?: Outcome;
  /** The place has since been found empty. */
  outdated?: true;
  /** Whose log it is in, if another agent's. */
  agent?: string;
}

/** A word or phrase of a question. Function words that constrain nothing have no token. */
export interface Token {
  text: string;
  /** Its senses: lexicon tags, or an entity's role and traits. A word that nothing knows has `unknown`. */
  tags: Set<string>;
  entities: Entity[];
  /** Of a `number` or an `ordinal`. */
  number?: number;
  position?: Position;
  /** Leaving it unused does not lower `match`. */
  isOptional: boolean;
}

/** One kind of question. Of the kinds that return a plan, the one that leaves the fewest tokens unused runs. */
export interface QuestionKind {
  name: string;
  /** Entries for the lexicon: by tag, its words, with `_` between the words of a phrase. */
  phrases?: Record<string, string>;
  /** For the embedder: by a wording that `plan` reads, others that mean the same. `X` and `Y` are names. */
  examples?: Record<string, string[]>;
  /** Takes every token that the plan honours, and no other. */
  plan(question: Question): Plan | undefined;
}

export interface Plan {
  /** Runs once over all scenarios, and not once for each. */
  spansScenarios?: boolean;
  /** Other agents' passages may add to the answer. */
  includesPool?: boolean;
  run(context: PlanContext): Promise<Finding>;
}

export interface PlanContext extends QueryScope {
  view: MemoryView;
  /** The maximum length of `evidence`. */
  evidenceCount: number;
  /** Adds the question's filters, and shows the query in `read_as`. A result's caveat lowers `match`. */
  query<Row>(query: MemoryQuery): Promise<QueryResult<Row>>;
  /** Like `query`, for supporting detail: it is not shown, and its caveat is ignored. */
  lookUp<Row>(query: MemoryQuery): Promise<QueryResult<Row>>;
}

export interface Finding {
  text: string;
  evidence: Evidence[];
  /** The answer to a yes-or-no question. */
  verdict?: boolean;
  /** Why `text` does not quite answer the question. */
  caveat?: string;
  /** The scenario has nothing on the subject, so another scenario's finding replaces this one. */
  isEmpty?: boolean;
}

const patterns = new Map<string, RegExp>();

/** The tokens of a question, and which of them one kind has used. */
export class Question {
  readonly #used = new Set<Token>();
  #encoded: string | undefined;

  constructor(
    readonly tokens: readonly Token[],
    readonly vocabulary: Vocabulary,
    readonly latestEpisode: number,
  ) {}

  /** Starts with an auxiliary verb, or ends with a tag such as ", right?". */
  get isYesNo(): boolean {
    return this.tokens.some(({ tags }) => tags.has('yes_no'));
  }

  /**
   * The first run of tokens that `pattern` matches. It is a regular expression over tags:
   * `TAG` is an unused token, `~TAG` any token with that tag, and `_` any token.
   */
  find(pattern: string): Token[] | undefined {
    const match = this.#match(pattern);
    if (!match) return undefined;
    const start = countTokens(match.input.slice(0, match.index));
    return this.tokens.slice(start, start + countTokens(match[0]));
  }

  has(pattern: string): boolean {
    return this.#match(pattern) !== null;
  }

  take(pattern: string): Token[] | undefined {
    const tokens = this.find(pattern);
    if (tokens) this.use(...tokens);
    return tokens;
  }

  /** Takes every unused token that has one of `tags`, which are separated by `|`. */
  takeAll(tags: string): Token[] {
    const tokens = this.listUnused().filter((token) => hasTag(token, tags));
    this.use(...tokens);
    return tokens;
  }

  /** Whether `takeAll` took any. */
  takeAny(tags: string): boolean {
    return this.takeAll(tags).length > 0;
  }

  use(...tokens: readonly Token[]): void {
    for (const token of tokens) this.#used.add(token);
    if (tokens.length > 0) this.#encoded = undefined;
  }

  listUnused(): Token[] {
    return this.tokens.filter((token) => !this.#used.has(token));
  }

  /** The constraints that would be dropped. */
  listIgnored(): Token[] {
    return this.listUnused().filter(({ isOptional }) => !isOptional);
  }

  /** The token `offset` positions after `token`. */
  getNeighbour(token: Token, offset: number): Token | undefined {
    return this.tokens[this.tokens.indexOf(token) + offset];
  }

  #match(pattern: string): RegExpExecArray | null {
    this.#encoded ??= this.tokens
      .map((token) => `<${this.#used.has(token) ? '!' : ''},${[...token.tags].join()},>`)
      .join('');
    return patterns.getOrInsertComputed(pattern, compilePattern).exec(this.#encoded);
  }
}

function countTokens(encoded: string): number {
  return encoded.split('<').length - 1;
}

function compilePattern(pattern: string): RegExp {
  const source = pattern.replace(/(~?)([a-z_]+)/g, (_, tilde: string, tag: string) =>
    tag === '_' ? '(?:<[^>]*>)' : `(?:<${tilde ? '!?' : ''}(?:,[^>]*)?,${tag},[^>]*>)`,
  );
  return new RegExp(source.replace(/\s/g, ''));
}

/** `tags` are separated by `|`. */
export function hasTag(token: Token | undefined, tags: string): boolean {
  return token !== undefined && tags.split('|').some((tag) => token.tags.has(tag));
}

export function listNames(tokens: readonly Token[], ...roles: EntityRole[]): string[] {
  const entities = tokens.flatMap(({ entities }) => entities).filter(({ role }) => roles.includes(role));
  return [...new Set(entities.map(({ name }) => name))];
}
