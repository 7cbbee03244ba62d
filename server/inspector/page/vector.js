// The controls that turn the pages of a long vector, list or map. value.js puts the page's elements under them.
import { child, make, setText } from "./dom.js";
import { count } from "./format.js";

/** @typedef {{length: number, skip: number, limit: number}} Page The server gives one for each vector. */

/** @param {string} field */
export function makeVector(field) {
  const index = Object.assign(make("input"), { type: "number", min: "0", required: true, placeholder: "Go to" });
  index.ariaLabel = `Go to an element of ${field}`;
  const back = Object.assign(make("button", "", "‹"), { ariaLabel: `Previous page of ${field}` });
  const on = Object.assign(make("button", "", "›"), { ariaLabel: `Next page of ${field}` });
  const elements = Object.assign(make("div", "elements"), { tabIndex: 0, role: "list", ariaLabel: field });
  return make("div", "vector", make("div", "tools", make("span"), make("form", "", index), back, on), elements);
}

/**
 * @param {HTMLElement} view From `makeVector`.
 * @param {Page} page
 * @param {number} shown The number of elements on the page.
 * @param {(skip: number) => void} turnTo
 */
export function showVector(view, { length, skip, limit }, shown, turnTo) {
  // The vector has shrunk to end before this page.
  if (skip >= length) return turnTo(Math.max(0, length - limit));
  const [range, form, back, on] = [0, 1, 2, 3].map((index) => child(view, 0, index));
  const list = child(view, 1);
  // The page around this one may have had no room for it. Its first page is then the next.
  const label = shown ? `${count(skip)}–${count(skip + shown - 1)} of ${count(length)}` : `${count(length)} not read`;
  if (list.dataset.skip !== String(skip)) list.scrollTop = 0;
  list.dataset.skip = String(skip);
  setText(range, label);
  back.ariaDisabled = String(skip === 0);
  on.ariaDisabled = String(skip + limit >= length);
  back.onclick = () => turnTo(Math.max(0, skip - limit));
  on.onclick = () => skip + limit < length && turnTo(skip + limit);
  form.onsubmit = (event) => {
    event.preventDefault();
    turnTo(Math.min(length - 1, /** @type {HTMLInputElement} */ (child(form, 0)).valueAsNumber));
  };
}
