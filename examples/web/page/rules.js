// The rules that the page shares with the host: how a comet flies, and how its tail follows. ../rules.h has the same
// rules in C++.
/** @import { Comet, Steer, Vec2 } from "./comets.net.js" */

export const ARENA_RADIUS = 22;
export const SUN_RADIUS = 3;
export const NOVA_RADIUS = 6;
export const NOVA_WAIT = 6;
export const DASH_WAIT = 2;

const SPEED = 10;
const DASH_SPEED = 30;
const GRIP = 5;
const SPACING = 0.7;

/**
 * Does the same operations as the host, in the same order, so that the host has nothing to correct.
 * @param {Comet} comet
 * @param {Steer} steer
 * @param {number} dt
 */
export function fly(comet, steer, dt) {
  const { x: sx, y: sy } = steer.stick;
  const tilt = Math.sqrt(sx * sx + sy * sy);
  const speed = SPEED / Math.max(1, tilt);
  let { x: vx, y: vy } = comet.velocity;
  let wait = Math.max(0, comet.dashWait - dt);
  vx += (sx * speed - vx) * GRIP * dt;
  vy += (sy * speed - vy) * GRIP * dt;
  if (steer.dash && wait <= 0 && tilt > 0) {
    vx = (sx / tilt) * DASH_SPEED;
    vy = (sy / tilt) * DASH_SPEED;
    wait = DASH_WAIT;
  }

  let x = comet.at.x + vx * dt;
  let y = comet.at.y + vy * dt;
  const beyond = Math.sqrt(x * x + y * y) / ARENA_RADIUS;
  if (beyond > 1) {
    x /= beyond;
    y /= beyond;
  }
  comet.at = { x, y };
  comet.velocity = { x: vx, y: vy };
  comet.dashWait = wait;
}

/**
 * Gives a tail the comet's number of stars, and pulls each star after the one before it.
 * @param {Vec2[]} tail
 * @param {Readonly<Comet>} comet
 */
export function tow(tail, comet) {
  while (tail.length < comet.tail) tail.push({ ...(tail.at(-1) ?? comet.at) });
  tail.length = comet.tail;
  let leader = comet.at;
  for (const star of tail) {
    const pull = Math.min(1, SPACING / Math.hypot(star.x - leader.x, star.y - leader.y));
    star.x = leader.x + (star.x - leader.x) * pull;
    star.y = leader.y + (star.y - leader.y) * pull;
    leader = star;
  }
}

/** Every fifth star raises what each of them is worth. @param {number} stars */
export const multiplier = (stars) => 1 + Math.floor(stars / 5);
