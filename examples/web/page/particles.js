// Short-lived decoration: sparks, shock waves, rising numbers, and stars that fly to a goal.
import { TURN, colour, glow, label, random, ring, sparkle, stamp } from "./paint.js";
/** @import { Vec2 } from "./comets.net.js" */
/** @import { Pen } from "./paint.js" */

// A hidden tab draws nothing, so nothing would end what goes on being added.
const MOST_PARTICLES = 900;

export class Particles {
  /** @type {{age: number, life: number, draw: (pen: Pen, done: number) => void}[]} */
  #all = [];

  /** @param {number} life In seconds. @param {(pen: Pen, done: number) => void} draw Gets `done` from 0 to 1. */
  #add(life, draw) {
    if (this.#all.length < MOST_PARTICLES) this.#all.push({ age: 0, life, draw });
  }

  /** @param {Vec2} at @param {number} hue @param {number} count @param {number} reach */
  sparks({ x, y }, hue, count, reach) {
    for (let spark = 0; spark < count; ++spark) {
      const [angle, way, size] = [random(0, TURN), random(0.3, 1) * reach, random(0.25, 0.55)];
      this.#add(random(0.4, 0.9), (pen, done) => {
        const out = way * easeOut(done);
        stamp(pen, sparkle(hue), { x: x + out * Math.cos(angle), y: y + out * Math.sin(angle) }, size * (1 - done));
      });
    }
  }

  /** @param {Vec2} at @param {number} hue @param {number} radius */
  wave({ x, y }, hue, radius) {
    this.#add(0.7, (pen, done) => {
      stamp(pen, glow(hue), { x, y }, radius * 1.3, (1 - done) ** 3);
      ring(pen, { x, y }, radius * easeOut(done), 0.14 * radius * (1 - done), colour(hue, 60, 0.3 * (1 - done)));
      ring(pen, { x, y }, radius * easeOut(done), 0.1, colour(hue, 85, 1 - done));
    });
  }

  /** @param {Vec2} at @param {number} hue @param {string} text @param {number} height */
  text({ x, y }, hue, text, height) {
    this.#add(1.4, (pen, done) => {
      pen.globalAlpha = Math.min(1, 4 * (1 - done));
      const grown = height * easeOut(Math.min(1, 0.1 + done * 6));
      label(pen, text, { x, y: y - 2 - 2 * easeOut(done) }, grown, colour(hue, 80));
      pen.globalAlpha = 1;
    });
  }

  /** @param {Vec2} from @param {Vec2} goal It may move meanwhile. @param {number} hue @param {number} seconds */
  flight({ x, y }, goal, hue, seconds) {
    this.#add(seconds, (pen, done) => {
      const at = { x: x + (goal.x - x) * done ** 2, y: y + (goal.y - y) * done ** 2 };
      stamp(pen, sparkle(hue), at, 1.1 - 0.5 * done);
    });
  }

  /** @param {Pen} pen @param {number} dt */
  draw(pen, dt) {
    this.#all = this.#all.filter((particle) => (particle.age += dt) < particle.life);
    for (const { age, life, draw } of this.#all) draw(pen, age / life);
  }
}

/** @param {number} done */
const easeOut = (done) => 1 - (1 - done) ** 3;
