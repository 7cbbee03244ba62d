// Keeps the keyboard's focus on the page when the element that has it is hidden, disabled or removed. The focus then
// goes to a stand-in, and comes back if the element returns before the user has done anything else.

/** @typedef {HTMLElement | null | undefined} Candidate */

/** @type {WeakMap<Element, () => Candidate>} */
const standIns = new WeakMap();
/**
 * The element that was focused last. Its path of ancestors is kept, because a removed element has none.
 * @type {{element: HTMLElement, path: HTMLElement[], byKeyboard: boolean} | null}
 */
let focused = null;
/** The element that lost the focus to a stand-in. @type {HTMLElement | null} */
let displaced = null;

/** @param {Candidate} element */
const canFocus = (element) => Boolean(element?.getClientRects().length && !element.matches(":disabled"));

/**
 * Says where the focus goes when it is lost on or inside an element. The innermost stand-in that can take the focus
 * gets it. If none can, the panel itself does.
 * @param {Element} element
 * @param {() => Candidate} find
 */
export function setStandIn(element, find) {
  standIns.set(element, find);
}

function restore() {
  if (!focused) return;
  const { element, path, byKeyboard } = focused;
  // The page scrolls only for someone who can see where the focus is.
  const options = { preventScroll: !byKeyboard };
  if (displaced && canFocus(displaced)) return displaced.focus(options);
  if (canFocus(element)) return;
  const original = displaced ?? element;
  for (const ancestor of path) {
    const standIn = [standIns.get(ancestor)?.(), ancestor.matches("section") ? ancestor : null].find(canFocus);
    if (!standIn) continue;
    standIn.focus(options);
    displaced = original;
    return;
  }
}

document.addEventListener("focusin", (event) => {
  const path = event.composedPath().filter((target) => target instanceof HTMLElement);
  focused = { element: path[0], path, byKeyboard: path[0].matches(":focus-visible") };
  displaced = null;
});
// The user may take the focus away, as by a click on the background. That is known once the running script has ended.
document.addEventListener("focusout", () => queueMicrotask(() => {
  if (document.activeElement === document.body && canFocus(focused?.element)) focused = displaced = null;
}));
for (const type of ["keydown", "click"]) document.addEventListener(type, () => (displaced = null), { capture: true });
new MutationObserver(restore).observe(document.body, {
  subtree: true,
  childList: true,
  attributeFilter: ["hidden", "disabled", "open"],
});
