// Helpers with which the panels build and update their elements. Text reaches the page only as text, never as HTML,
// since some of it comes from players.
import { setStandIn } from "./focus.js";

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function byIdAs(id, kind) {
  const element = byId(id);
  if (!(element instanceof kind)) throw new TypeError(`#${id} is not a ${kind.name}`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {Element} parent
 * @param {number[]} path An index at each depth.
 */
export function child(parent, ...path) {
  return /** @type {HTMLElement} */ (path.reduce((element, index) => element.children[index], parent));
}

/**
 * Leaves unchanged text alone, so that it stays selected.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {HTMLElement} element
 * @param {boolean} hidden
 */
export function setHidden(element, hidden) {
  element.toggleAttribute("hidden", hidden);
}

/** The children that `fill` gave to each parent, by key. @type {WeakMap<Element, Map<string, HTMLElement>>} */
const filled = new WeakMap();
/** The last child that was removed while it had the focus. It is used again if its item returns. */
let removed = /** @type {{parent: Element, key: string, element: HTMLElement} | null} */ (null);

/**
 * Gives a parent one child for each item. An item keeps its child wherever it moves in the list, so the focus and a
 * click stay with the item. When the focused item goes, its neighbour stands in for it.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T) => string} keyOf Unique in the list.
 * @param {(item: T) => HTMLElement} create
 * @param {(element: HTMLElement, item: T) => void} update
 */
export function fill(parent, items, keyOf, create, update) {
  const before = filled.get(parent) ?? new Map();
  const after = new Map(items.map((item) => {
    const key = keyOf(item);
    const returned = removed?.parent === parent && removed.key === key ? removed.element : null;
    return [key, before.get(key) ?? returned ?? create(item)];
  }));
  filled.set(parent, after);
  [...before].forEach(([key, element], index) => {
    if (after.has(key)) return;
    if (element.contains(document.activeElement)) {
      removed = { parent, key, element };
      setStandIn(element, () => (element.isConnected ? null : childNear(parent, index)));
    }
    element.remove();
  });
  let next = parent.firstElementChild;
  for (const item of items) {
    const element = after.get(keyOf(item));
    // Moving the focused child would take the focus from it, so the others move around it.
    if (element === next || element.contains(document.activeElement)) next = element.nextElementSibling;
    else parent.insertBefore(element, next);
    update(element, item);
  }
}

/**
 * The first child from an index on that takes the focus, or else the last before it.
 * @param {HTMLElement} parent
 * @param {number} index
 */
function childNear(parent, index) {
  const children = /** @type {HTMLElement[]} */ ([...parent.children]);
  return [...children.slice(index), ...children.slice(0, index).reverse()].find((element) => element.tabIndex >= 0);
}

/**
 * The child that `fill` gave to the item with this key.
 * @param {HTMLElement} parent
 * @param {string} key
 */
export const childFor = (parent, key) => filled.get(parent)?.get(key);

/**
 * Removes the children that `fill` made.
 * @param {HTMLElement} parent
 */
export const empty = (parent) => fill(parent, [], String, () => parent, () => {});

/**
 * @param {HTMLElement} list
 * @param {[label: string, value: string, tone?: string][]} figures
 */
export function showFigures(list, figures) {
  const makeFigure = (/** @type {typeof figures[0]} */ [label]) => make("div", "", make("dt", "", label), make("dd"));
  fill(list, figures, ([label]) => label, makeFigure, (element, [, value, tone = ""]) => {
    setText(child(element, 1), value);
    child(element, 1).className = tone;
  });
}

/**
 * A line of a legend, with room for a figure at its end.
 * @param {string} colour
 * @param {string} label
 */
export function makeKey(colour, label) {
  const swatch = make("i", "swatch");
  swatch.style.background = colour;
  return make("div", "key", swatch, make("span", "", label), make("span"));
}

/**
 * Makes Enter and Space act as a click on a table's row.
 * @param {HTMLElement} row
 */
export function clickOnEnter(row) {
  row.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    row.click();
  };
  return row;
}

/**
 * Clears a canvas, and has it draw in CSS pixels at the screen's own resolution.
 * @param {HTMLCanvasElement} canvas
 */
export function freshContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  context.font = "11px system-ui, sans-serif";
  return context;
}
