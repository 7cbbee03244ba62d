// Decides how each of an object's values is shown, and finds the references in it. fields.js calls it with each reply,
// and hands the result to value.js. It goes by the shape of a value and not by the length of its text, so the rows do
// not jump about while numbers change.
import { change, state } from "./state.js";

/**
 * @typedef {import("./value.js").Outline} Outline
 * @typedef {import("./value.js").Part} Part
 *
 * @typedef {object} Place Where a value lies.
 * @property {string} path From the object, as the server names a page.
 * @property {import("./state.js").Layout} layout That of the innermost element around it, or else the object's.
 * @property {string} inLayout Its path in that layout.
 *
 * @typedef {object} Paging
 * @property {Record<string, import("./vector.js").Page>} pages
 * @property {(path: string, skip: number) => void} turnTo
 */

/**
 * A field may have any name, such as "constructor", so inherited properties must not count.
 * @template T
 * @param {Record<string, T>} record
 * @param {string} name
 */
const own = (record, name) => (Object.hasOwn(record, name) ? record[name] : undefined);
const join = (/** @type {string} */ outer, /** @type {string} */ name) => (outer ? `${outer}.${name}` : name);
const isTable = (/** @type {unknown} */ value) => Boolean(value) && typeof value === "object" && !Array.isArray(value);

/**
 * Returns a line of these parts, with neighbouring texts joined.
 * @param {Part[]} parts
 * @returns {Outline}
 */
function lineOf(parts) {
  /** @type {Part[]} */
  const joined = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (last && !last.follow && !part.follow) last.text += part.text;
    else joined.push({ ...part });
  }
  return { kind: "line", parts: joined };
}

/**
 * Puts values that are lines on one line.
 * @param {{name?: string, value: Outline}[]} items
 * @param {string} brackets Two characters, or none.
 */
function enclose(items, brackets) {
  const inside = items.flatMap(({ name, value }, index) => [
    { text: `${index ? ", " : ""}${name ? `${name}\u00a0` : ""}` },
    ...(value.kind === "line" ? value.parts : []),
  ]);
  return lineOf([{ text: brackets.charAt(0) }, ...inside, { text: brackets.charAt(1) }]);
}

/**
 * @param {unknown} value
 * @param {Place} place
 */
function outlineLeaf(value, { layout, inLayout }) {
  if (typeof value !== "string") return lineOf([{ text: value === null ? "none" : String(value) }]);
  if (!layout.references.includes(inLayout)) return lineOf([{ text: JSON.stringify(value) }]);
  return lineOf([{ text: value, follow: () => change({ object: value }) }]);
}

/**
 * @param {object} table
 * @param {Place} place
 * @param {Paging} paging
 * @param {boolean} [inline] Whether the rows will share a line.
 * @returns {import("./value.js").Row[]}
 */
export function outlineRows(table, { path, layout, inLayout }, paging, inline = false) {
  return Object.entries(table).map(([name, member]) => {
    const place = { path: join(path, name), layout, inLayout: join(inLayout, name) };
    return { name, note: own(layout.audiences, place.inLayout) ?? "", value: outline(member, place, paging, inline) };
  });
}

/**
 * A table takes rows if something in it does, or has an audience. A field also does if it holds several tables.
 * @param {object} table
 * @param {Place} place
 * @param {Paging} paging
 * @param {boolean} inline
 * @returns {Outline}
 */
function outlineTable(table, place, paging, inline) {
  const rows = outlineRows(table, place, paging, true);
  const wide = !inline && place.inLayout !== "" && Object.values(table).filter(isTable).length > 1;
  const opens = wide || rows.some(({ note, value }) => note || value.kind !== "line");
  return opens ? { kind: "table", rows } : enclose(rows, inline || rows.length === 0 ? "{}" : "");
}

/**
 * @param {unknown} value
 * @param {Place} place
 * @param {Paging} paging
 * @param {boolean} inline Whether it may share a line with others, and so needs its brackets.
 * @returns {Outline}
 */
function outline(value, place, paging, inline) {
  const { path, layout, inLayout } = place;
  const index = own(layout.elements, inLayout);
  if (index === undefined) {
    if (!Array.isArray(value)) return outlineElement(value, place, paging, inline);
    const at = (/** @type {number} */ i) => ({ path, layout, inLayout: `${inLayout}[${i}]` });
    return enclose(value.map((item, i) => ({ value: outline(item, at(i), paging, true) })), "[]");
  }

  const inside = (/** @type {string} */ inner) => ({ path: inner, layout: state.layouts[index], inLayout: "" });
  const given = own(paging.pages, path);
  const page = given && (given.skip > 0 || given.length > given.limit) ? given : undefined;
  // A table that may hold itself is a collection to the server, although its JSON is no array.
  if (!Array.isArray(value) && !page) return outlineElement(value, inside(path), paging, inline);
  const items = Array.isArray(value) ? value : [];
  const elements = items.map((item, i) => outlineElement(item, inside(`${path}[${(page?.skip ?? 0) + i}]`), paging));
  if (!page && !items.some(isTable)) return enclose(elements.map((element) => ({ value: element })), "[]");
  return { kind: "list", path, page, elements, turnTo: (skip) => paging.turnTo(path, skip) };
}

/**
 * @param {unknown} value Anything but an array.
 * @param {Place} place
 * @param {Paging} paging
 */
function outlineElement(value, place, paging, inline = false) {
  return value && typeof value === "object" ? outlineTable(value, place, paging, inline) : outlineLeaf(value, place);
}
