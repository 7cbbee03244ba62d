// The map panel. It polls /api/map for what is in sight, handles the mouse and keys, and has paint.js draw the result.
import { getBytes, poll } from "./api.js";
import { Camera } from "./camera.js";
import { byId, byIdAs, freshContext, setText } from "./dom.js";
import { count } from "./format.js";
import { countBands } from "./legend.js";
import { paint } from "./paint.js";
import { unpack } from "./points.js";
import { change, state, watch } from "./state.js";

/** Between requests, the map waits this many times as long as the last one took the tick thread. */
const REST_FACTOR = 100;
/** How near to a point the pointer must be to pick it, in pixels. */
const REACH = 10;

const canvas = byIdAs("map", HTMLCanvasElement);
const camera = new Camera();
/** @type {import("./points.js").Points | null} */
let points = null;
/** @type {{x: number, y: number} | null} */
let cursor = null;
/** Pixels moved since the button went down, or null while it is up. @type {number | null} */
let dragged = null;
let fitting = true;
/** Whether to frame the picked client's viewpoints as soon as they have been read. */
let locating = false;
let drawing = false;
let settling = 0;

/**
 * The index of the point under a pixel, or -1.
 * @param {{x: number, y: number}} pixel
 */
function pointAt(pixel) {
  if (!points) return -1;
  const { xs, ys, types } = points;
  const [x, y] = [camera.worldX(pixel.x), camera.worldY(pixel.y)];
  let nearest = -1;
  let least = (REACH / camera.scale) ** 2;
  for (let i = 0; i < xs.length; ++i) {
    const distance = (xs[i] - x) ** 2 + (ys[i] - y) ** 2;
    if (distance < least && !state.hidden.has(types[i])) [nearest, least] = [i, distance];
  }
  return nearest;
}

function draw() {
  drawing = false;
  const context = freshContext(canvas);
  if (!points) return setText(byId("map-count"), "");
  const hovered = cursor && !dragged ? pointAt(cursor) : -1;
  canvas.classList.toggle("over", hovered >= 0);
  const grid = paint(context, camera, points, hovered);
  const thinned = points.points < points.total;
  const note = thinned ? `${count(points.points)} of ${count(points.total)} objects drawn; zoom in for all` : "";
  setText(byId("map-count"), [grid, note].filter(Boolean).join(" · "));
  const digits = Math.max(0, Math.ceil(Math.log10(camera.scale)));
  const at = cursor && [camera.worldX(cursor.x), camera.worldY(cursor.y)].map((value) => value.toFixed(digits));
  setText(byId("map-cursor"), at ? `x ${at[0]}, ${state.plane[1]} ${at[1]}` : `x → ${state.plane[1]} ↑`);
}

function redraw() {
  if (!drawing) requestAnimationFrame(draw);
  drawing = true;
}

/**
 * Moves the camera so that all the discs are in sight. Returns false if there are none.
 * @param {{x: number, y: number, radius: number}[]} discs
 */
function frame(discs) {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, radius } of discs) {
    box[0] = Math.min(box[0], x - radius);
    box[1] = Math.min(box[1], y - radius);
    box[2] = Math.max(box[2], x + radius);
    box[3] = Math.max(box[3], y + radius);
  }
  if (discs.length) camera.frame(box);
  return discs.length > 0;
}

const wake = poll(80, async (current) => {
  const { client, plane, space, object: keep } = state;
  const box = fitting ? null : camera.box(80).map(Math.fround).join();
  const fresh = unpack(await getBytes("map", { box, plane, space, client, keep }), client);
  if (!current()) return 0;
  points = fresh;
  if (fitting) {
    const all = Array.from(fresh.xs, (x, i) => ({ x, y: fresh.ys[i], radius: 0 }));
    fitting = !frame(all.filter((_, i) => !state.hidden.has(fresh.types[i])));
  }
  if (locating) showViewpoints();
  countBands(fresh);
  redraw();
  return Math.min(2000, fresh.cost_ms * REST_FACTOR);
});

/** Runs when the camera has moved. It redraws the old points at once, and fetches new ones when the movement ends. */
function moved() {
  fitting = false;
  redraw();
  clearTimeout(settling);
  settling = window.setTimeout(wake, 120);
}

function fit() {
  fitting = true;
  wake();
}

/** @param {number} factor */
function zoom(factor) {
  camera.zoom(factor);
  moved();
}

/** @param {{x: number, y: number}} place */
export function centreOn({ x, y }) {
  Object.assign(camera, { x, y });
  moved();
}

export function showViewpoints() {
  locating = !points;
  if (frame(points?.viewpoints.map((viewpoint) => ({ ...viewpoint, radius: viewpoint.radius * 1.1 })) ?? [])) moved();
}

canvas.addEventListener("pointerdown", (event) => {
  if (event.button !== 0) return;
  canvas.setPointerCapture(event.pointerId);
  cursor = { x: event.offsetX, y: event.offsetY };
  dragged = 0;
});
canvas.addEventListener("pointermove", ({ offsetX: x, offsetY: y }) => {
  if (dragged !== null && cursor) {
    dragged += Math.hypot(x - cursor.x, y - cursor.y);
    camera.drag(x - cursor.x, y - cursor.y);
    moved();
  }
  cursor = { x, y };
  redraw();
});
canvas.addEventListener("pointerup", () => {
  const index = dragged !== null && dragged < 5 && cursor ? pointAt(cursor) : -1;
  if (points && index >= 0) change({ object: String(points.ids[index]) });
  dragged = null;
});
canvas.addEventListener("pointerleave", () => {
  cursor = dragged = null;
  redraw();
});
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
  camera.zoom(Math.exp(-pixels / 400), event.offsetX, event.offsetY);
  moved();
}, { passive: false });

/** @type {Record<string, () => void>} */
const KEYS = {
  ArrowLeft: () => camera.drag(60, 0),
  ArrowRight: () => camera.drag(-60, 0),
  ArrowUp: () => camera.drag(0, 60),
  ArrowDown: () => camera.drag(0, -60),
  "+": () => camera.zoom(1.5),
  "=": () => camera.zoom(1.5),
  "-": () => camera.zoom(1 / 1.5),
};
canvas.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key.toLowerCase() === "f") fit();
  if (!(event.key in KEYS)) return;
  event.preventDefault();
  KEYS[event.key]();
  moved();
});

byId("fit").onclick = fit;
byId("zoom-in").onclick = () => zoom(1.5);
byId("zoom-out").onclick = () => zoom(1 / 1.5);
byId("plane").onclick = () => change({ plane: state.plane === "xy" ? "xz" : "xy" });
new ResizeObserver(() => {
  Object.assign(camera, { width: canvas.clientWidth, height: canvas.clientHeight });
  redraw();
}).observe(canvas);

watch(["client"], () => {
  // The positions still hold, but the staleness and the viewpoints were another client's.
  if (points) points = { ...points, client: null, viewpoints: [] };
  redraw();
});
watch(["client", "object"], wake);
watch(["object", "hidden"], redraw);
watch(["run", "plane", "space"], () => {
  points = null;
  byId("plane").hidden = state.axes !== "xyz";
  setText(byId("plane"), state.plane.toUpperCase());
  fit();
});
