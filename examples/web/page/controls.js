// Turns keys, a dragged finger or mouse, and the two round buttons into the game's input.
import { element } from "./hud.js";
/** @import { Steer } from "./comets.net.js" */

const STICK_PIXELS = 44;

/**
 * Starts listening, and returns the function that reads one step's input.
 * @param {() => void} nova Is called when the player asks for a nova.
 * @returns {() => Steer}
 */
export function listen(nova) {
  const held = new Set();
  let dash = false;
  /** @type {{pointer: number, x: number, y: number} | undefined} Where a drag began. */
  let origin;
  let drag = { x: 0, y: 0 };

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    held.add(event.code);
    // Space belongs to a switch that the player has reached with Tab.
    if (event.repeat || (event.code === "Space" && event.target !== document.body)) return;
    if (event.code === "Space") dash = true;
    if (event.code === "KeyE" || event.code === "KeyX") nova();
  });
  addEventListener("keyup", (event) => held.delete(event.code));
  addEventListener("blur", () => held.clear());
  // A click leaves no focus on a switch, so that Space goes on dashing.
  addEventListener("mousedown", (event) => event.target instanceof HTMLButtonElement && event.preventDefault());
  element("dash").onpointerdown = () => (dash = true);
  element("nova").onpointerdown = nova;

  const field = element("field");
  const stick = element("stick");
  field.onpointerdown = ({ pointerId, clientX, clientY }) => {
    if (origin) return;
    origin = { pointer: pointerId, x: clientX, y: clientY };
    field.setPointerCapture(pointerId);
    stick.style.cssText = `display: block; left: ${clientX}px; top: ${clientY}px`;
  };
  field.onpointermove = ({ pointerId, clientX, clientY }) => {
    if (origin?.pointer !== pointerId) return;
    const [x, y] = [clientX - origin.x, clientY - origin.y];
    const full = Math.max(STICK_PIXELS, Math.hypot(x, y));
    drag = { x: x / full, y: y / full };
    stick.style.setProperty("--tilt", `${drag.x * STICK_PIXELS}px ${drag.y * STICK_PIXELS}px`);
  };
  field.onpointerup = field.onpointercancel = ({ pointerId }) => {
    if (origin?.pointer !== pointerId) return;
    origin = undefined;
    drag = { x: 0, y: 0 };
    stick.style.cssText = "";
  };

  const any = (/** @type {string[]} */ ...codes) => Number(codes.some((code) => held.has(code)));
  return () => {
    const x = any("ArrowRight", "KeyD") - any("ArrowLeft", "KeyA");
    const y = any("ArrowDown", "KeyS") - any("ArrowUp", "KeyW");
    const steer = { stick: origin ? drag : { x, y }, dash };
    dash = false;
    return steer;
  };
}
