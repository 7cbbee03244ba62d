// Draws the world on the canvas through a camera that follows the player, and turns the host's effects into particles.
import { Figure } from "./figure.js";
import { element } from "./hud.js";
import { GOLD, random, sparkle, stamp } from "./paint.js";
import { Particles } from "./particles.js";
import { ARENA_RADIUS, NOVA_RADIUS } from "./rules.js";
import { drawSky, drawSun } from "./sky.js";
/** @import { Blasted, Caught, Scored, Stolen } from "./comets.net.js" */
/** @import { World } from "./network.js" */
/** @import { Pen } from "./paint.js" */

const SUN = { x: 0, y: 0 };
const RED = 355;
const stillness = matchMedia("(prefers-reduced-motion)");

export class Scene {
  #canvas = /** @type {HTMLCanvasElement} */ (element("field"));
  #pen = /** @type {Pen} */ (this.#canvas.getContext("2d", { alpha: false }));
  #particles = new Particles();
  /** @type {Map<bigint | null, Figure>} */
  #figures = new Map();
  /** @type {Map<bigint, number>} When each star was first drawn. */
  #births = new Map();
  /** @type {Figure | undefined} */
  #me;
  #camera = { x: 0, y: 0 };
  #time = 0;
  #flare = 0;
  #shake = 0;

  /** @param {World | undefined} world @param {number} time In seconds. */
  draw(world, time) {
    const pen = this.#pen;
    const dt = time - this.#time;
    this.#time = time;
    this.#flare *= Math.exp(-3 * dt);
    this.#shake *= Math.exp(-9 * dt);
    if (world) this.#follow(world, time);

    const pixel = this.#aimCamera(dt);
    drawSky(pen, this.#camera, time);
    drawSun(pen, time, this.#flare);
    if (world) this.#drawStars(world, time);
    for (const figure of this.#figures.values()) figure.draw(pen, time);

    const best = Math.max(1, ...[...(world?.comets.values() ?? [])].map((comet) => comet.score));
    for (const [id, { name, score, hue }] of world?.comets ?? []) {
      this.#figures.get(id)?.drawName(pen, name, 13 * pixel, score === best);
      if (score === best && world?.round?.over && Math.random() < 7 * dt) this.#firework(hue);
    }
    this.#me?.drawGuide(pen, 14 * pixel);
    this.#particles.draw(pen, dt);
  }

  /** @param {Caught} effect */
  caught({ by, at }) {
    const figure = this.#figures.get(by);
    if (figure) this.#particles.flight(at, figure.at, GOLD, 0.18);
    this.#particles.sparks(at, GOLD, 5, 1.4);
  }

  /** @param {Stolen} effect */
  stolen({ by, victim, stars }) {
    const [thief, robbed] = [this.#figures.get(by), this.#figures.get(victim)];
    if (!thief || !robbed) return;
    for (const star of robbed.tail.slice(-stars)) this.#particles.flight(star, thief.at, robbed.hue, 0.35);
    this.#particles.sparks(thief.at, robbed.hue, 18, 3);
    this.#particles.wave(thief.at, thief.hue, 2);
    if (thief === this.#me) this.#particles.text(thief.at, thief.hue, `Stole ${stars}!`, 1.3);
    if (robbed === this.#me) this.#particles.text(robbed.at, RED, `Lost ${stars}!`, 1.3);
    if (robbed === this.#me) this.#shake = 0.5;
  }

  /** @param {Scored} effect */
  scored({ by, stars, points }) {
    const figure = this.#figures.get(by);
    if (!figure) return;
    const size = Math.min(1, stars / 20);
    figure.tail.forEach((star, index) => this.#particles.flight(star, SUN, figure.hue, 0.25 + index * 0.025));
    this.#particles.sparks(SUN, figure.hue, 10 + 2 * stars, 5 + 6 * size);
    this.#particles.wave(SUN, figure.hue, 4 + 8 * size);
    this.#particles.text(figure.at, figure.hue, `+${points}`, figure === this.#me ? 1.6 + 1.4 * size : 1 + 0.6 * size);
    this.#flare = Math.min(1, this.#flare + 0.3 + size);
    if (figure === this.#me) this.#shake = 0.5 * size;
  }

  /** @param {Blasted} effect */
  blasted({ by }) {
    const figure = this.#figures.get(by);
    if (!figure) return;
    this.#particles.wave(figure.at, figure.hue, NOVA_RADIUS);
    this.#particles.sparks(figure.at, figure.hue, 50, NOVA_RADIUS * 1.2);
    const me = this.#me?.at;
    if (me && Math.hypot(me.x - figure.at.x, me.y - figure.at.y) < NOVA_RADIUS) this.#shake = 0.7;
  }

  /** @param {number} hue */
  #firework(hue) {
    const at = { x: this.#camera.x + random(-13, 13), y: this.#camera.y + random(-13, 13) };
    this.#particles.wave(at, hue, 2.5);
    this.#particles.sparks(at, hue, 40, 6);
  }

  /** @param {World} world @param {number} time */
  #follow({ comets, me }, time) {
    this.#figures = new Map([...comets.keys()].map((id) => [id, this.#figures.get(id) ?? new Figure()]));
    for (const [id, comet] of comets) this.#figures.get(id)?.follow(comet, time);
    for (const { at, hue, speed } of this.#figures.values()) if (speed > 15) this.#particles.sparks(at, hue, 2, 1.2);
    this.#me = this.#figures.get(me);
  }

  /**
   * Clears the canvas, and sets it to draw in the world's units. Every screen shows the same area, whatever its shape.
   * Returns the size of a CSS pixel in those units.
   * @param {number} dt
   */
  #aimCamera(dt) {
    const [canvas, pen, camera] = [this.#canvas, this.#pen, this.#camera];
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const scale = Math.sqrt(width * height) / 38;

    // The camera follows just far enough to keep the player in the middle 40% of the screen, clear of the panels.
    const share = (/** @type {number} */ pixels) => Math.max(0, 1 - (0.2 * pixels) / scale / ARENA_RADIUS);
    const { x, y } = this.#me?.at ?? SUN;
    camera.x += (x * share(width) - camera.x) * (1 - Math.exp(-6 * dt));
    camera.y += (y * share(height) - camera.y) * (1 - Math.exp(-6 * dt));
    const jolt = () => (stillness.matches ? 0 : random(-1, 1) * this.#shake);

    pen.resetTransform();
    Object.assign(pen, { globalCompositeOperation: "source-over", fillStyle: "#070516" });
    pen.fillRect(0, 0, width, height);
    pen.globalCompositeOperation = "lighter";
    pen.setTransform(scale, 0, 0, scale, width / 2, height / 2);
    pen.translate(jolt() - camera.x, jolt() - camera.y);
    return devicePixelRatio / scale;
  }

  /** @param {World} world @param {number} time */
  #drawStars({ stars }, time) {
    this.#births = new Map([...stars.keys()].map((id) => [id, this.#births.get(id) ?? time]));
    for (const [id, { at }] of stars) {
      const grown = Math.min(1, 4 * (time - (this.#births.get(id) ?? 0)));
      stamp(this.#pen, sparkle(GOLD), at, grown * (1 + 0.15 * Math.sin(time * 4 + at.x + at.y)));
    }
  }
}
