// An object's fields, as text and as links to other objects.
import { byId, child, fill, make, setText } from "./dom.js";
import { count } from "./format.js";
import { change, state } from "./state.js";

const MOST_ELEMENTS = 50;

/**
 * @param {unknown} value
 * @returns {string}
 */
function describe(value, outermost = true) {
  if (Array.isArray(value)) {
    const shown = value.slice(0, MOST_ELEMENTS).map((element) => describe(element, false));
    if (value.length > shown.length) shown.push(`… ${count(value.length)} in all`);
    return `[${shown.join(", ")}]`;
  }
  if (value === null) return "none";
  if (typeof value !== "object") return typeof value === "string" ? JSON.stringify(value) : String(value);
  const members = Object.entries(value).map(([name, member]) => `${name}\u00a0${describe(member, false)}`).join(", ");
  return outermost ? members : `{${members}}`;
}

/**
 * @param {import("./state.js").Type} type
 * @param {Record<string, unknown>} values
 * @param {string | null} owner
 * @param {number} team
 */
export function showFields(type, values, owner, team) {
  /** @type {{name: string, note?: string, text: string, follow?: () => void}[]} */
  const rows = type.fields.map(({ name, audience, reference }) => {
    const value = values[name];
    const note = audience === "everyone" ? "" : audience;
    if (!reference || typeof value !== "string") return { name, note, text: describe(value) };
    return { name, note, text: value, follow: () => change({ object: value }) };
  });
  if (owner) rows.push({ name: "(owner)", text: `client ${owner}`, follow: () => change({ client: owner }) });
  if (team) rows.push({ name: "(team)", text: String(team) });

  const makeRow = () =>
    make("div", "", make("dt", "", make("span"), make("small")), make("dd", "", make("span"), make("button", "link")));
  fill(byId("fields"), rows, makeRow, (row, { name, note = "", text, follow }) => {
    setText(child(row, 0, 0), name);
    setText(child(row, 0, 1), note);
    child(row, 0, 1).title = `Its audience is "${note}"`;
    setText(child(row, 1, 0), follow ? "" : text);
    setText(child(row, 1, 1), follow ? text : "");
    child(row, 1, 1).hidden = !follow;
    child(row, 1, 1).onclick = follow ?? null;
  });
}

/**
 * @param {unknown} value
 * @returns {unknown[]}
 */
const leaves = (value) => (value && typeof value === "object" ? Object.values(value).flatMap(leaves) : [value]);

/**
 * Where the map draws it, or null if it has no position.
 * @param {import("./state.js").Type} type
 * @param {Record<string, unknown>} values
 */
export function placeOf(type, values) {
  if (type.position_field < 0) return null;
  const at = leaves(values[type.fields[type.position_field].name]).map(Number);
  if (at.length === 2) at.splice(state.axes === "xz" ? 1 : 2, 0, 0);
  return { x: at[0], y: at[state.plane === "xz" ? 2 : 1] };
}
