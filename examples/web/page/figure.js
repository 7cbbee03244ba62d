// One comet as it is drawn: its head, the streak of where it has just been, its tail of stars and its name.
import { GOLD, colour, disc, glow, label, ring, sparkle, stamp } from "./paint.js";
import { multiplier, tow } from "./rules.js";
/** @import { Comet, Vec2 } from "./comets.net.js" */
/** @import { Pen } from "./paint.js" */

const STREAK_SECONDS = 0.45;

export class Figure {
  at = { x: 0, y: 0 };
  hue = 0;
  speed = 0;
  /** @type {Vec2[]} */
  tail = [];
  /** @type {(Vec2 & {time: number})[]} The newest place is first. */
  #streak = [];

  /** @param {Readonly<Comet>} comet @param {number} time In seconds. */
  follow(comet, time) {
    const last = this.#streak[0];
    if (last) this.speed = Math.hypot(comet.at.x - last.x, comet.at.y - last.y) / (time - last.time);
    Object.assign(this.at, comet.at);
    this.hue = comet.hue;
    this.#streak = [{ ...this.at, time }, ...this.#streak.filter((place) => time - place.time < STREAK_SECONDS)];
    tow(this.tail, comet);
  }

  /** @param {Pen} pen @param {number} time */
  draw(pen, time) {
    this.#drawStreak(pen, time, 0.75, colour(this.hue, 55, 0.2));
    this.#drawStreak(pen, time, 0.46, colour(this.hue, 55, 0.4));
    this.#drawStreak(pen, time, 0.2, colour(this.hue, 75, 0.35));

    pen.beginPath();
    for (const { x, y } of [this.at, ...this.tail]) pen.lineTo(x, y);
    Object.assign(pen, { lineWidth: 0.07, strokeStyle: colour(this.hue, 65, 0.6) });
    pen.stroke();
    this.tail.forEach((star, index) => {
      stamp(pen, glow(this.hue), star, 1.3, 0.22);
      stamp(pen, sparkle(this.hue), star, 0.8 + 0.15 * Math.sin(time * 9 - index * 0.7));
    });

    stamp(pen, glow(this.hue), this.at, 2.8, 0.8);
    disc(pen, this.at, 0.54, colour(this.hue, 72));
    stamp(pen, glow(this.hue + 30), this.at, 1.1);
    disc(pen, this.at, 0.3, "#fffd");
  }

  /** @param {Pen} pen @param {string} name @param {number} height @param {boolean} leading */
  drawName(pen, name, height, leading) {
    const { x, y } = this.at;
    label(pen, name, { x, y: y - 1.2 - height / 2 }, height, colour(this.hue, 84));
    if (!leading) return;
    pen.beginPath();
    const crown = [-0.36, 0, -0.46, -0.5, -0.2, -0.26, 0, -0.62, 0.2, -0.26, 0.46, -0.5, 0.36, 0];
    for (let i = 0; i < crown.length; i += 2) pen.lineTo(x + crown[i], y - 1.4 - height + crown[i + 1]);
    Object.assign(pen, { globalCompositeOperation: "source-over", fillStyle: colour(GOLD, 60) });
    pen.fill();
    pen.globalCompositeOperation = "lighter";
  }

  /**
   * Marks the player's own comet, says what its tail is worth, and points to the sun.
   * @param {Pen} pen @param {number} height
   */
  drawGuide(pen, height) {
    const { x, y } = this.at;
    const stars = this.tail.length;
    ring(pen, this.at, 0.9, 0.07, "#fffc");
    if (stars === 0) return;
    label(pen, `${stars} × ${multiplier(stars)}`, { x, y: y + 1.3 + height / 2 }, height * 1.1, colour(GOLD, 75));
    if (stars < 5) return;
    pen.save();
    pen.translate(x, y);
    pen.rotate(Math.atan2(-y, -x));
    pen.fillStyle = colour(GOLD, 65, 0.9);
    pen.fill(new Path2D("M3.3 0 L2.6 0.42 L2.8 0 L2.6 -0.42"));
    pen.restore();
  }

  /**
   * Fills a band that narrows with age.
   * @param {Pen} pen @param {number} time @param {number} width @param {string} style
   */
  #drawStreak(pen, time, width, style) {
    /** @type {Vec2[]} */
    const outline = [];
    this.#streak.forEach((place, index) => {
      const next = this.#streak[index + 1] ?? place;
      const [dx, dy] = [next.x - place.x, next.y - place.y];
      const half = (width * (1 - (time - place.time) / STREAK_SECONDS)) / Math.max(0.03, Math.hypot(dx, dy));
      outline.push({ x: place.x - dy * half, y: place.y + dx * half });
      outline.unshift({ x: place.x + dy * half, y: place.y - dx * half });
    });
    pen.beginPath();
    for (const { x, y } of outline) pen.lineTo(x, y);
    pen.fillStyle = style;
    pen.fill();
  }
}
