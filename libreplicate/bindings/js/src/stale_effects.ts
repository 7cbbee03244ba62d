// A tab that was frozen gets everything that the host sent meanwhile. Its effects would all play at once, long after
// what they show. Effects may be lost anyway, so those that are over a second old are left out.

/** An effect is stale after this many milliseconds. */
const LONGEST_AGE = 1000;
/** The backlog has been read this many milliseconds after a freeze. */
const BACKLOG_SPAN = 2000;

export class StaleEffects {
  #frameAt = Infinity;
  #oldestTick = 0;
  #backlogEndsAt = 0;

  /** Call this before each receive, with the newest tick received until then. */
  beginFrame(now: number, tick: number, tickRate: number): void {
    const gap = now - this.#frameAt;
    this.#frameAt = now;
    if (gap > LONGEST_AGE) {
      this.#oldestTick = Math.max(this.#oldestTick, tick + ((gap - LONGEST_AGE) / 1000) * tickRate);
      this.#backlogEndsAt = now + BACKLOG_SPAN;
    } else if (now > this.#backlogEndsAt) {
      // The host may have been frozen too, and then its present tick is below the limit.
      this.#oldestTick = 0;
    }
  }

  has(tick: number): boolean {
    return tick < this.#oldestTick;
  }
}
