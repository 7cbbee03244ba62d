// Decides when a client runs a frame, and whether that frame takes steps.
//
// A game that draws runs the frames itself. When it stops, as in a hidden tab, a timer takes over. But a browser may
// run a hidden tab's timers only once a minute, while it still delivers what the network brings. So arriving data
// starts frames too, and the host never stops sending. Those frames take no steps and so send no inputs, and the host
// then treats the player's input as neutral.

/** Milliseconds between the timer's frames. */
const TIMER_PERIOD = 10;
/** The game counts as having stopped when it has run no frame for this many milliseconds. */
const GAME_STOPPED_AFTER = 100;
/** A gap between frames of more than this many milliseconds is a break, whose steps are not made up. */
const LONGEST_FRAME = 1000;
/**
 * The fewest milliseconds between frames that arriving data starts. A tab that was frozen gets its backlog one message
 * at a time, and an answer to each would pass the host's limit on packets.
 */
const SHORTEST_GAP = 8;

/**
 * Runs a frame at this many milliseconds. Returns true if the next frame can wait a moment, as it can while the host is
 * sending steadily.
 */
export type Frame = (now: number, steps: boolean, afterBreak: boolean) => boolean;

const isHidden = (): boolean => globalThis.document?.hidden === true;

export class Pump {
  readonly #frame: Frame;
  #timer: ReturnType<typeof setInterval> | undefined;
  #frameAt = Infinity;
  /** Arriving data starts no frame before this time. */
  #restsUntil = 0;
  /** When the game last ran a frame, if it ever has. */
  #gameFrameAt: number | undefined;
  #inFrame = false;
  #waking = false;

  constructor(frame: Frame) {
    this.#frame = frame;
    this.#timer = setInterval(() => this.#runUnlessGameDoes(), TIMER_PERIOD);
  }

  /** The game runs a frame. */
  update(): void {
    if (this.#inFrame) throw new Error("update() cannot be called from a listener, which runs inside a frame");
    this.#gameFrameAt = performance.now();
    this.#run(true);
  }

  /** The network has news. Whatever else arrives in the same task shares the frame. */
  wake(): void {
    if (this.#waking) return;
    this.#waking = true;
    queueMicrotask(() => {
      this.#waking = false;
      if (performance.now() >= this.#restsUntil) this.#runUnlessGameDoes();
    });
  }

  /** Runs a frame without steps now, unless one is running. From then on, no frame waits for the game. */
  takeOver(): void {
    this.#gameFrameAt = -Infinity;
    if (!this.#inFrame) this.#run(false);
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  #runUnlessGameDoes(): void {
    if (this.#gameFrameAt === undefined) this.#run(true);
    else if (performance.now() - this.#gameFrameAt >= GAME_STOPPED_AFTER) this.#run(false);
  }

  #run(steps: boolean): void {
    if (this.#timer === undefined) return;
    this.#inFrame = true;
    const previous = this.#frameAt;
    this.#frameAt = performance.now();
    try {
      // A hidden page never hears that a key was let go, so its game would repeat the last input for ever.
      const mayRest = this.#frame(this.#frameAt, steps && !isHidden(), this.#frameAt - previous > LONGEST_FRAME);
      this.#restsUntil = mayRest ? performance.now() + SHORTEST_GAP : 0;
    } finally {
      this.#inFrame = false;
    }
  }
}
