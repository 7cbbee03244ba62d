// Shows the picked object's fields, and finds its place on the map. object.js calls it with each reply.
import { byId } from "./dom.js";
import { outlineRows } from "./outline.js";
import { ALL_SPACES, usesSpaces } from "./spaces.js";
import { change, state } from "./state.js";
import { showRows } from "./value.js";

/**
 * @param {import("./state.js").Type} type
 * @param {Record<string, unknown>} values
 * @param {import("./object.js").Reply} reply
 * @param {(path: string, skip: number) => void} turnTo Asks for another page of a vector, a list or a map.
 */
export function showFields(type, values, { id, owner, team, space, vectors }, turnTo) {
  const place = { path: "", layout: state.layouts[type.layout], inLayout: "" };
  const rows = outlineRows(values, place, { pages: vectors ?? {}, turnTo });
  const add = (/** @type {string} */ name, /** @type {import("./value.js").Part} */ part) =>
    rows.push({ name, note: "", value: { kind: "line", parts: [part] } });
  if (owner) add("(owner)", { text: `client ${owner}`, follow: () => change({ client: owner }) });
  if (team) add("(team)", { text: String(team) });
  if (space === ALL_SPACES) add("(space)", { text: "all" });
  else if (usesSpaces()) add("(space)", { text: String(space), follow: () => change({ space }) });
  showRows(byId("fields"), rows, id);
}

/**
 * @param {unknown} values
 * @param {string} path Such as "body.at.x" or "at.axes[0]".
 */
const valueAt = (values, path) => path.split(/[.[\]]+/).filter(Boolean)
  .reduce((value, name) => /** @type {Record<string, unknown> | null | undefined} */ (value)?.[name], values);

/**
 * Returns where the map draws an object, or null if it has no position.
 * @param {import("./state.js").Type} type
 * @param {Record<string, unknown>} values
 */
export function placeOf(type, values) {
  const at = type.position.map((path) => Number(valueAt(values, path)));
  if (at.length === 0 || at.some(Number.isNaN)) return null;
  if (at.length === 2) at.splice(state.axes === "xz" ? 1 : 2, 0, 0);
  return { x: at[0], y: at[state.plane === "xz" ? 2 : 1] };
}
