// Shows the picked object's fields as text, and its references as links. object.js calls it with each reply.
import { byId, child, fill, make, setHidden, setText } from "./dom.js";
import { change, state } from "./state.js";
import { makeVector, showVector } from "./vector.js";

/**
 * @param {unknown} value
 * @returns {string}
 */
function describe(value, outermost = true) {
  if (Array.isArray(value)) return `[${value.map((element) => describe(element, false)).join(", ")}]`;
  if (value === null) return "none";
  if (typeof value !== "object") return typeof value === "string" ? JSON.stringify(value) : String(value);
  const members = Object.entries(value).map(([name, member]) => `${name}\u00a0${describe(member, false)}`).join(", ");
  return outermost ? members : `{${members}}`;
}

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {string} [note]
 * @property {string} [text]
 * @property {() => void} [follow] What a click on the text does.
 * @property {{page: import("./vector.js").Page, texts: string[]}} [vector] Set for a vector of several pages.
 */

/** @param {Row} row */
function makeRow({ name, vector }) {
  const value = vector ? [makeVector(name)] : [make("span"), make("button", "link")];
  const label = make("dt", "", make("span", "", name), make("small"));
  return make("div", vector ? "paged" : "", label, make("dd", "", ...value));
}

/**
 * @param {import("./state.js").Type} type
 * @param {Record<string, unknown>} values
 * @param {import("./object.js").Reply} reply
 * @param {(field: string, skip: number) => void} turnTo Asks for another page of a vector.
 */
export function showFields(type, values, { id, owner, team, vectors }, turnTo) {
  const pages = new Map(Object.entries(vectors ?? {}));
  /** @type {Row[]} */
  const rows = type.fields.map(({ name, audience, reference }) => {
    const value = values[name];
    const note = audience === "everyone" ? "" : audience;
    const page = pages.get(name);
    if (page && Array.isArray(value) && value.length < page.length) {
      return { name, note, vector: { page, texts: value.map((element) => describe(element)) } };
    }
    if (!reference || typeof value !== "string") return { name, note, text: describe(value) };
    return { name, note, text: value, follow: () => change({ object: value }) };
  });
  if (owner) rows.push({ name: "(owner)", text: `client ${owner}`, follow: () => change({ client: owner }) });
  if (team) rows.push({ name: "(team)", text: String(team) });

  const keyOf = (/** @type {Row} */ { name, vector }) => `${id} ${name} ${Boolean(vector)}`;
  fill(byId("fields"), rows, keyOf, makeRow, (row, { name, note = "", text = "", follow, vector }) => {
    setText(child(row, 0, 1), note);
    child(row, 0, 1).title = `Its audience is "${note}"`;
    if (vector) return showVector(child(row, 1, 0), vector.page, vector.texts, (skip) => turnTo(name, skip));
    setText(child(row, 1, 0), follow ? "" : text);
    setText(child(row, 1, 1), follow ? text : "");
    setHidden(child(row, 1, 1), !follow);
    child(row, 1, 1).onclick = follow ?? null;
  });
}

/**
 * @param {unknown} value
 * @returns {unknown[]}
 */
const leaves = (value) => (value && typeof value === "object" ? Object.values(value).flatMap(leaves) : [value]);

/**
 * Returns where the map draws an object, or null if it has no position.
 * @param {import("./state.js").Type} type
 * @param {Record<string, unknown>} values
 */
export function placeOf(type, values) {
  if (type.position_field < 0) return null;
  const at = leaves(values[type.fields[type.position_field].name]).map(Number);
  if (at.length === 2) at.splice(state.axes === "xz" ? 1 : 2, 0, 0);
  return { x: at[0], y: at[state.plane === "xz" ? 2 : 1] };
}
