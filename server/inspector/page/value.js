// Shows a value of any depth: a short one on a line, a table as rows, and a list or a map as numbered elements.
// outline.js decides which of these a value is, and fields.js calls both for the picked object.
import { child, fill, make, setText } from "./dom.js";
import { makeVector, showVector } from "./vector.js";

/**
 * @typedef {{text: string, follow?: () => void}} Part Text, or with `follow` a link.
 * @typedef {{name: string, note: string, value: Outline}} Row
 * @typedef {{kind: "line", parts: Part[]}} Line
 * @typedef {{kind: "table", rows: Row[]}} Table
 * @typedef {object} List
 * @property {"list"} kind
 * @property {string} path
 * @property {import("./vector.js").Page | undefined} page Set if the server gave only some of the elements.
 * @property {Outline[]} elements
 * @property {(skip: number) => void} turnTo
 * @typedef {Line | Table | List} Outline
 */

/**
 * @param {HTMLElement} line
 * @param {Part[]} parts
 */
function showLine(line, parts) {
  const keyOf = (/** @type {[number, Part]} */ [index, { follow }]) => `${index} ${Boolean(follow)}`;
  const makePart = (/** @type {[number, Part]} */ [, { follow }]) => (follow ? make("button", "link") : make("span"));
  fill(line, [...parts.entries()], keyOf, makePart, (element, [, { text, follow }]) => {
    setText(element, text);
    element.onclick = follow ?? null;
  });
}

/**
 * @param {HTMLElement} table
 * @param {Row[]} rows
 * @param {string} [owner] Rows are used again only for the same owner.
 */
export function showRows(table, rows, owner = "") {
  const makeRow = (/** @type {Row} */ { name }) =>
    make("div", "", make("dt", "", make("span", "", name), make("small")), make("dd"));
  fill(table, rows, ({ name }) => `${owner} ${name}`, makeRow, (row, { note, value }) => {
    row.className = value.kind === "line" ? "" : value.kind === "list" && value.page ? "open paged" : "open";
    setText(child(row, 0, 1), note);
    child(row, 0, 1).title = `Its audience is "${note}"`;
    showValue(child(row, 1), value);
  });
}

/**
 * @param {HTMLElement} view
 * @param {List} list
 */
function showList(view, { page, elements, turnTo }) {
  if (page) showVector(view, page, elements.length, turnTo);
  const numbered = elements.map((value, index) => ({ index: String((page?.skip ?? 0) + index), value }));
  const makeElement = (/** @type {{index: string}} */ { index }) =>
    Object.assign(make("div", "", make("span", "", index), make("div")), { role: "listitem" });
  fill(page ? child(view, 1) : view, numbered, ({ index }) => index, makeElement, (element, { value }) =>
    showValue(child(element, 1), value));
}

/** @param {Outline} value */
function makeView(value) {
  if (value.kind === "line") return make("span");
  if (value.kind === "table") return make("dl", "rows");
  if (value.page) return makeVector(value.path);
  return Object.assign(make("div", "elements"), { role: "list", ariaLabel: value.path });
}

/**
 * @param {HTMLElement} holder
 * @param {Outline} value
 */
function showValue(holder, value) {
  const key = value.kind === "list" && value.page ? "paged" : value.kind;
  fill(holder, [value], () => key, makeView, (view) => {
    if (value.kind === "line") showLine(view, value.parts);
    else if (value.kind === "table") showRows(view, value.rows);
    else showList(view, value);
  });
}
