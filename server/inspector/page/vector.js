// Shows one page of a long vector, with the controls that turn to another page. fields.js uses it for such fields.
import { child, fill, make, setText } from "./dom.js";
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
 * @param {string[]} texts The text of each element on the page.
 * @param {(skip: number) => void} turnTo
 */
export function showVector(view, { length, skip, limit }, texts, turnTo) {
  // The vector has shrunk to end before this page.
  if (texts.length === 0) return turnTo(Math.max(0, length - limit));
  const [range, form, back, on] = [0, 1, 2, 3].map((index) => child(view, 0, index));
  const list = child(view, 1);
  const label = `${count(skip)}–${count(skip + texts.length - 1)} of ${count(length)}`;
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
  const makeLine = () => Object.assign(make("div", "", make("span"), make("span")), { role: "listitem" });
  fill(list, [...texts.entries()], ([index]) => String(skip + index), makeLine, (line, [index, text]) => {
    setText(child(line, 0), String(skip + index));
    setText(child(line, 1), text);
  });
}
