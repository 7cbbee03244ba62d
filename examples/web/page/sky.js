// Draws what is always there: the nebula, the distant stars, the arena and the sun.
import { GOLD, TURN, colour, disc, glow, random, ring, sprite, stamp } from "./paint.js";
import { ARENA_RADIUS, SUN_RADIUS } from "./rules.js";
/** @import { Vec2 } from "./comets.net.js" */
/** @import { Pen } from "./paint.js" */

const CENTRE = { x: 0, y: 0 };
const SKY_RADIUS = 52;

// The further away something is, the more it moves with the camera.
const distantStars = Array.from({ length: 700 }, () => ({
  x: random(-SKY_RADIUS, SKY_RADIUS),
  y: random(-SKY_RADIUS, SKY_RADIUS),
  distance: random(0.35, 0.85),
}));

// Clouds along two spiral arms.
const nebula = () =>
  sprite("nebula", 768, (pen) => {
    pen.globalCompositeOperation = "lighter";
    for (let cloud = 0; cloud < 220; ++cloud) {
      const out = random(0.08, 0.75);
      const angle = out * 6 + (cloud % 2) * Math.PI + random(-0.45, 0.45);
      const hue = cloud % 2 ? 320 - 20 * Math.round(out * 6) : 250 - 15 * Math.round(out * 6);
      const at = { x: out * Math.cos(angle), y: out * Math.sin(angle) };
      stamp(pen, glow(hue), at, random(0.05, 0.24), 0.03 + 0.05 * out);
    }
  });

const rays = () =>
  sprite("rays", 512, (pen) => {
    const fade = pen.createRadialGradient(0, 0, 0.2, 0, 0, 1);
    fade.addColorStop(0, colour(34, 60, 0.5));
    fade.addColorStop(0.45, colour(14, 55, 0.12));
    fade.addColorStop(1, colour(340, 50, 0));
    pen.fillStyle = fade;
    for (let ray = 0; ray < 28; ++ray) {
      pen.rotate(TURN / 28);
      pen.moveTo(0, -0.06);
      pen.lineTo(random(0.5, 1), random(-0.05, 0.05));
      pen.lineTo(0, 0.06);
    }
    pen.fill();
  });

/** @param {Pen} pen @param {Vec2} camera @param {number} time In seconds. */
export function drawSky(pen, camera, time) {
  stamp(pen, nebula(), { x: camera.x * 0.6, y: camera.y * 0.6 }, SKY_RADIUS);
  pen.fillStyle = "#c9d6ff";
  for (const { x, y, distance } of distantStars) {
    const size = 0.14 - 0.11 * distance;
    pen.globalAlpha = 0.45 + 0.3 * Math.sin(time * 1.5 + x * 9);
    pen.fillRect(x + camera.x * distance, y + camera.y * distance, size, size);
  }
  pen.globalAlpha = 1;

  for (const radius of [8, 13, 18]) ring(pen, CENTRE, radius, 0.04, colour(230, 75, 0.1));
  for (const width of [1.1, 0.6, 0.25]) ring(pen, CENTRE, ARENA_RADIUS + 0.7, width, colour(225, 60, 0.09));
  ring(pen, CENTRE, ARENA_RADIUS + 0.7, 0.07, colour(205, 75, 0.8));
}

/** @param {Pen} pen @param {number} time @param {number} flare From 0 to 1: how much the sun has just been fed. */
export function drawSun(pen, time, flare) {
  const radius = SUN_RADIUS * (0.72 + 0.015 * Math.sin(time * 2.4) + 0.16 * flare);
  stamp(pen, glow(345), CENTRE, radius * 6, 0.35 + 0.3 * flare);
  stamp(pen, glow(24), CENTRE, radius * 3.4, 0.8);
  for (const spin of [0.07, -0.045]) {
    pen.save();
    pen.rotate(time * spin + spin * 20);
    stamp(pen, rays(), CENTRE, radius * (3 + 1.5 * flare));
    pen.restore();
  }

  const surface = pen.createRadialGradient(0, 0, 0, 0, 0, radius);
  surface.addColorStop(0.2, "#fffdf0");
  surface.addColorStop(0.75, "#ffdc6e");
  surface.addColorStop(1, "#ffa53d");
  disc(pen, CENTRE, radius, surface);

  pen.setLineDash([(TURN * SUN_RADIUS) / 64]);
  pen.lineDashOffset = -time * 0.6;
  ring(pen, CENTRE, SUN_RADIUS, 0.06, colour(GOLD, 80, 0.55));
  pen.setLineDash([]);
}
