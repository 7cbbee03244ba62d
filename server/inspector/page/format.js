// Formats the figures that the panels show, and works out rates from the server's running totals.
const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** @param {number} value */
export const count = (value) => whole.format(value);

/** @param {number} value */
export const rough = (value) => (Math.abs(value) >= 100 ? whole : threeDigits).format(value);

/** @param {number} share From 0 to 1. */
export const percent = (share) => `${(share * 100).toFixed(1)}%`;

/**
 * Formats with at least three digits, so that a live figure keeps its width.
 * @param {number} value
 */
export const steady = (value) => (value >= 99.95 ? count(value) : value.toFixed(value >= 9.995 ? 1 : 2));

/** @param {number} size */
export function bytes(size) {
  if (size >= 999_500) return `${steady(size / 1e6)} MB`;
  return size >= 999.5 ? `${steady(size / 1e3)} kB` : `${size ? steady(size) : 0} B`;
}

/** @param {number} perSecond NaN while it is not known. */
export const rate = (perSecond) => (Number.isFinite(perSecond) ? `${bytes(perSecond)}/s` : "–");

/**
 * How fast a total has grown. It is never negative, and NaN while it is not known.
 * @param {number} now
 * @param {number} before
 * @param {number} seconds
 */
export const growth = (now, before, seconds) => (seconds > 0 ? Math.max(0, now - before) / seconds : NaN);

/** @param {string} name */
export const unqualified = (name) => name.slice(name.lastIndexOf(".") + 1);

/** Keeps the samples of the last few seconds, so that a rate can be worked out from the oldest. @template T */
export class Recent {
  /** @type {{time: number, value: T}[]} */
  samples = [];

  /** @param {number} spanMs */
  constructor(spanMs) {
    this.spanMs = spanMs;
  }

  clear() {
    this.samples = [];
  }

  /**
   * @param {number} time In milliseconds.
   * @param {T} value
   * @returns {{before: T, seconds: number}} The oldest sample, and its age.
   */
  add(time, value) {
    this.samples = this.samples.filter((sample) => sample.time <= time && time - sample.time <= this.spanMs);
    this.samples.push({ time, value });
    return { before: this.samples[0].value, seconds: (time - this.samples[0].time) / 1000 };
  }
}
