// The list of objects by type, which also reaches those that have no position.
import { get, poll } from "./api.js";
import { byId, byIdAs, child, fill, make, setText } from "./dom.js";
import { count } from "./format.js";
import { change, state, watch } from "./state.js";

const PAGE = 100;

const choice = byIdAs("browser-type", HTMLSelectElement);
const back = byIdAs("browser-back", HTMLButtonElement);
const on = byIdAs("browser-on", HTMLButtonElement);
let skip = 0;

const wake = poll(1000, async (current) => {
  if (state.object || !choice.value) return;
  /** @type {{total: number, objects: {id: string, owner: string | null}[]}} */
  const { total, objects } = await get("objects", { type: choice.value, skip });
  if (!current()) return;
  if (skip > 0 && objects.length === 0) return turnTo(0);
  const range = `${count(skip + 1)}–${count(skip + objects.length)} of ${count(total)}`;
  setText(byId("browser-range"), total ? range : "none");
  back.disabled = skip === 0;
  on.disabled = skip + PAGE >= total;
  fill(byId("browser-list"), objects, () => make("button", "", make("code"), make("span")), (button, { id, owner }) => {
    setText(child(button, 0), id);
    setText(child(button, 1), owner ? `client ${owner}` : "");
    button.onclick = () => change({ object: id });
  });
});

/** @param {number} first */
function turnTo(first) {
  skip = Math.max(0, first);
  wake();
}

choice.onchange = () => turnTo(0);
back.onclick = () => turnTo(skip - PAGE);
on.onclick = () => turnTo(skip + PAGE);
watch(["object"], wake);
watch(["types"], () => {
  const types = state.types.filter((type) => type.kind === "object");
  choice.replaceChildren(...types.map((type) =>
    new Option(type.position_field < 0 ? `${type.label} (no position)` : type.label, String(type.id))));
  choice.selectedIndex = Math.max(0, types.findIndex((type) => type.position_field >= 0));
  turnTo(0);
});
