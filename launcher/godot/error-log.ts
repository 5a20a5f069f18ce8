const SCRIPT_ERROR = /^SCRIPT ERROR:\s*(.*)/;
/** A file that failed to load, or a misuse that the addon detected. */
const SETUP_ERROR = /^ERROR:\s*(.*(?:res:\/\/|uid:\/\/|Agent Arena:).*)/;
const STACK_FRAME = /^\s*(?:at:|\[\d+\]) .*?\((.+:\d+)\)$/;
const ADDON_PATH = '/agent_arena/';
const MAX_SETUP_ERRORS = 6;

/** Reads Godot's stderr up to the first script error, to report a failure together with its cause. */
export class ErrorLog {
  readonly #setupErrors = new Set<string>();
  #scriptError: { message: string; locations: string[] } | undefined;
  #isComplete = false;

  get hasScriptError(): boolean {
    return this.#scriptError !== undefined;
  }

  /** Whether the script error's location in the game's own code is known, or no more of its stack follows. */
  get isComplete(): boolean {
    return this.#isComplete;
  }

  addLine(line: string): void {
    if (this.#isComplete) return;
    if (this.#scriptError) {
      const location = STACK_FRAME.exec(line)?.[1];
      if (location) this.#scriptError.locations.push(location);
      this.#isComplete = location ? !location.includes(ADDON_PATH) : /^\S/.test(line);
      return;
    }
    const message = SCRIPT_ERROR.exec(line)?.[1];
    if (message !== undefined) this.#scriptError = { message, locations: [] };
    const setupError = SETUP_ERROR.exec(line)?.[1];
    if (setupError && this.#setupErrors.size < MAX_SETUP_ERRORS) this.#setupErrors.add(setupError);
  }

  /** Puts the setup errors before `failure`, which they may have caused. */
  describeFailure(failure: string): string {
    if (this.#setupErrors.size === 0) return failure;
    return `${['Godot reported:', ...this.#setupErrors].join('\n  ')}\nThat may be the cause of this: ${failure}`;
  }

  describeScriptError(): string | undefined {
    if (!this.#scriptError) return undefined;
    const { message, locations } = this.#scriptError;
    const location = locations.find((candidate) => !candidate.includes(ADDON_PATH));
    const origin = location ? ` at ${location}` : locations[0] ? ` inside the addon (${locations[0]})` : '';
    return this.describeFailure(`Godot script error${origin}: ${message}`);
  }
}
