// Draws the map on its canvas: the grid, the picked client's viewpoints, and the objects. map.js calls it for each
// frame that it redraws.
import { rough } from "./format.js";
import { BANDS, bandOf } from "./points.js";
import { state } from "./state.js";

/** With more in sight than this, points are written straight into pixels, which is far quicker than drawing discs. */
const MOST_DISCS = 1500;
const SMALLEST_CELL = 14;
/** An object stays in view up to this many radii away. */
const MARGIN = 1.1;
const TURN = 2 * Math.PI;

/**
 * @typedef {import("./camera.js").Camera} Camera
 * @typedef {import("./points.js").Points} Points
 * @typedef {{colour: string, size: number, members: number[]}} Batch
 */

const layer = new OffscreenCanvas(1, 1);
const layerContext = /** @type {OffscreenCanvasRenderingContext2D} */ (layer.getContext("2d"));
let image = new ImageData(1, 1);

/**
 * Draws the cells of the spatial grid, and returns their caption. Lines are left out if cells are too small to see.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {number} cell
 */
function paintGrid(context, camera, cell) {
  const step = cell * 2 ** Math.max(0, Math.ceil(Math.log2(SMALLEST_CELL / (cell * camera.scale))));
  const pitch = step * camera.scale;
  context.fillStyle = "#19202b";
  for (let x = camera.screenX(0) % pitch; x < camera.width; x += pitch) context.fillRect(x | 0, 0, 1, camera.height);
  for (let y = camera.screenY(0) % pitch; y < camera.height; y += pitch) context.fillRect(0, y | 0, camera.width, 1);
  context.fillStyle = "#2a3443";
  context.fillRect(Math.floor(camera.screenX(0)), 0, 1, camera.height);
  context.fillRect(0, Math.floor(camera.screenY(0)), camera.width, 1);
  return `grid cells of ${rough(cell)}${step === cell ? "" : `, ${step / cell} to a line`}`;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {{x: number, y: number}} centre In pixels.
 * @param {number} radius
 * @param {string} colour
 * @param {number[]} dashes
 */
function ring(context, centre, radius, colour, dashes = []) {
  context.beginPath();
  context.arc(centre.x, centre.y, radius, 0, TURN);
  context.strokeStyle = colour;
  // A vast circle would have more dashes than can be drawn in a frame.
  context.setLineDash(radius < 5000 ? dashes : []);
  context.stroke();
  context.setLineDash([]);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {import("./points.js").Viewpoint} viewpoint
 */
function paintViewpoint(context, camera, { x, y, radius }) {
  const centre = { x: camera.screenX(x), y: camera.screenY(y) };
  ring(context, centre, radius * camera.scale, "#6cb2ffcc");
  context.fillStyle = "#6cb2ff12";
  context.fill();
  ring(context, centre, radius * MARGIN * camera.scale, "#6cb2ff59", [3, 4]);
  ring(context, centre, 7, "#6cb2ff");
  /** @type {(text: string, distance: number, colour: string) => void} */
  const label = (text, distance, colour) => {
    if (distance * camera.scale < 40) return;
    context.fillStyle = colour;
    context.fillText(text, centre.x + distance * camera.scale + 6, centre.y + 4);
  };
  label(`radius ${rough(radius)}`, radius * MARGIN, "#6cb2ff");
  state.types.forEach((type, index) => {
    if (type.kind !== "object" || !type.radius || state.hidden.has(index)) return;
    ring(context, centre, type.radius * camera.scale, type.colour, [1, 3]);
    label(`${type.label} ${rough(type.radius)}`, type.radius, type.colour);
  });
}

/**
 * Groups the points in sight by colour, in the order of painting. What is rare or stale goes on top.
 * @param {Camera} camera
 * @param {Points} points
 */
function sort(camera, { client, xs, ys, types, staleness }) {
  /** @type {Batch[]} */
  const batches = (client ? BANDS : state.types).map(({ colour }) => ({ colour, size: 3, members: [] }));
  const shown = state.types.map((_, index) => !state.hidden.has(index));
  const [left, bottom, right, top] = camera.box(4);
  for (let i = 0; i < xs.length; ++i) {
    if (xs[i] < left || xs[i] > right || ys[i] < bottom || ys[i] > top || !shown[types[i]]) continue;
    batches[client ? bandOf(staleness[i]) : types[i]].members.push(i);
  }
  if (!client) return batches.sort((a, b) => b.members.length - a.members.length);
  return [{ ...batches[BANDS.length - 1], size: 2.2 }, ...batches.slice(0, -1)];
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Points} points
 * @param {Batch[]} batches
 */
function paintPixels(context, camera, { xs, ys }, batches) {
  const { width, height } = context.canvas;
  if (image.width !== width || image.height !== height) {
    image = new ImageData(width, height);
    Object.assign(layer, { width, height });
  }
  const pixels = new Uint32Array(image.data.buffer).fill(0);
  for (const { colour, members } of batches) {
    const channels = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
    const [ink] = new Uint32Array(Uint8Array.of(...channels, 255).buffer);
    const side = Math.round((members.length > 8000 ? 1 : 2) * devicePixelRatio);
    for (const i of members) {
      const x = Math.floor(camera.screenX(xs[i]) * devicePixelRatio);
      const y = Math.floor(camera.screenY(ys[i]) * devicePixelRatio);
      if (x < 0 || y < 0 || x + side > width || y + side > height) continue;
      for (let k = 0; k < side * side; ++k) pixels[(y + ((k / side) | 0)) * width + x + (k % side)] = ink;
    }
  }
  layerContext.putImageData(image, 0, 0);
  context.drawImage(layer, 0, 0, camera.width, camera.height);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Points} points
 */
function paintPoints(context, camera, points) {
  const batches = sort(camera, points);
  const dense = batches.filter(({ members }) => members.length > MOST_DISCS);
  if (dense.length) paintPixels(context, camera, points, dense);
  // Discs shrink as the grid does, so that a distant crowd does not become one blot.
  const cell = Math.max(...points.cells) * camera.scale;
  const shrink = cell ? Math.min(1, Math.max(0.45, cell / 40)) : 1;
  for (const { colour, size, members } of batches.filter((batch) => !dense.includes(batch))) {
    context.fillStyle = colour;
    for (const i of members) {
      context.beginPath();
      context.arc(camera.screenX(points.xs[i]), camera.screenY(points.ys[i]), size * shrink, 0, TURN);
      context.fill();
    }
  }
}

/**
 * Draws a ring around a point, and a label with its type and id.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Points} points
 * @param {number} index
 * @param {string} colour
 */
function paintMark(context, camera, points, index, colour) {
  const at = { x: camera.screenX(points.xs[index]), y: camera.screenY(points.ys[index]) };
  ring(context, at, 7, colour);
  const text = `${state.types[points.types[index]].label} ${points.ids[index]}`;
  context.fillStyle = "#1c222cf0";
  context.beginPath();
  context.roundRect(at.x + 12, at.y - 10, context.measureText(text).width + 12, 20, 4);
  context.fill();
  context.fillStyle = colour;
  context.fillText(text, at.x + 18, at.y + 4);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Points} points
 * @param {number} hovered An index, or -1.
 * @returns {string} What the grid's lines stand for.
 */
export function paint(context, camera, points, hovered) {
  const chosen = state.object ? points.ids.indexOf(BigInt(state.object)) : -1;
  const cell = points.cells[points.types[chosen]] || points.cells.find((size, i) => size && !state.hidden.has(i));
  const grid = cell ? paintGrid(context, camera, cell) : "";
  for (const viewpoint of points.viewpoints) paintViewpoint(context, camera, viewpoint);
  paintPoints(context, camera, points);
  if (hovered >= 0 && hovered !== chosen) paintMark(context, camera, points, hovered, "#919cad");
  if (chosen >= 0) paintMark(context, camera, points, chosen, "#ffffff");
  return grid;
}
