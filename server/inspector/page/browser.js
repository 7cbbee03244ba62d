// The list of objects by type, which polls /api/objects while no object is picked. Unlike the map, it also reaches the
// objects that have no position.
import { get, poll } from "./api.js";
import { byId, byIdAs, child, childFor, empty, fill, make, setText } from "./dom.js";
import { count } from "./format.js";
import { change, state, watch } from "./state.js";

const PAGE = 100;

const choice = byIdAs("browser-type", HTMLSelectElement);
const back = byId("browser-back");
const on = byId("browser-on");
const list = byId("browser-list");
let skip = 0;

/** @param {string | null} id */
const keyOf = (id) => `${state.run} ${id}`;

const wake = poll(1000, async (current) => {
  if (state.object || !choice.value) return;
  /** @type {{total: number, objects: {id: string, owner: string | null}[]}} */
  const { total, objects } = await get("objects", { type: choice.value, skip });
  if (!current()) return;
  if (skip > 0 && objects.length === 0) return turnTo(0);
  const range = `${count(skip + 1)}–${count(skip + objects.length)} of ${count(total)}`;
  setText(byId("browser-range"), total ? range : "none");
  back.ariaDisabled = String(skip === 0);
  on.ariaDisabled = String(skip + PAGE >= total);
  const makeRow = () => make("button", "", make("code"), make("span"));
  fill(list, objects, ({ id }) => keyOf(id), makeRow, (button, { id, owner }) => {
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

function startList() {
  empty(list);
  setText(byId("browser-range"), "");
  back.ariaDisabled = on.ariaDisabled = "true";
  turnTo(0);
}

/**
 * Where the focus goes when an object is closed: to its row if it is listed, or else to the choice of type.
 * @param {string | null} id
 */
export const entryOf = (id) => childFor(list, keyOf(id)) ?? choice;

choice.onchange = startList;
back.onclick = () => turnTo(skip - PAGE);
on.onclick = () => on.ariaDisabled !== "true" && turnTo(skip + PAGE);
watch(["object"], wake);
watch(["run"], () => {
  const types = state.types.filter((type) => type.kind === "object");
  choice.replaceChildren(...types.map((type) =>
    new Option(type.position_field < 0 ? `${type.label} (no position)` : type.label, String(type.id))));
  choice.selectedIndex = Math.max(0, types.findIndex((type) => type.position_field >= 0));
  startList();
});
