// Text reaches the page through textContent alone, since some of it is the players'.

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
 * Gives a parent one child for each item. Children are reused, so a refresh loses no click and no focus.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {() => HTMLElement} create
 * @param {(element: HTMLElement, item: T) => void} update
 */
export function fill(parent, items, create, update) {
  while (parent.children.length > items.length) parent.lastElementChild?.remove();
  while (parent.children.length < items.length) parent.append(create());
  items.forEach((item, index) => update(child(parent, index), item));
}

/**
 * @param {HTMLElement} list
 * @param {[label: string, value: string, tone?: string][]} figures
 */
export function showFigures(list, figures) {
  fill(list, figures, () => make("div", "", make("dt"), make("dd")), (element, [label, value, tone = ""]) => {
    setText(child(element, 0), label);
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
 * Has a table's row answer to the keyboard as it does to a click.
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
