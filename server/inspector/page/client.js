// The chosen client, and kicking it.
import { get, isNotFound, poll, post } from "./api.js";
import { byId, byIdAs, fill, make, setText, showFigures } from "./dom.js";
import { count, percent } from "./format.js";
import { showViewpoints } from "./map.js";
import { change, state, typeOf, watch } from "./state.js";

/**
 * @typedef {object} Details
 * @property {import("./clients.js").Client} client
 * @property {number} team
 * @property {number} full_budget
 * @property {boolean} contested
 * @property {number} stale
 * @property {number} most_staleness
 * @property {number} owned
 * @property {{id: string, type: number}[]} first_owned
 */

const hint = byId("client-hint");
const usualHint = hint.textContent ?? "";
const dialog = byIdAs("kick-dialog", HTMLDialogElement);
const reason = byIdAs("kick-reason", HTMLInputElement);

/** @param {Details} details */
function show(details) {
  const { client } = details;
  const who = [client.user, client.address, details.team && `team ${details.team}`, client.state];
  setText(byId("client-who"), who.filter(Boolean).join(" · "));
  const throttled = client.budget < details.full_budget;
  const limit = details.contested ? "Budget, spent" : throttled ? "Budget, cut" : "Budget";
  showFigures(byId("client-figures"), [
    ["Round trip", `${count(client.round_trip_ms)} ms`],
    ["Loss", percent(client.loss)],
    [limit, `${count(client.budget)} B`, details.contested || throttled ? "warn" : ""],
    ["Sees", count(client.relevant)],
    ["Stale", count(details.stale), details.most_staleness > 3 ? "warn" : ""],
  ]);
  fill(byId("client-owned"), details.first_owned, () => make("button", "link"), (button, { id, type }) => {
    setText(button, typeOf(type)?.label ?? id);
    button.title = id;
    button.onclick = () => change({ object: id });
  });
  const some = details.owned > details.first_owned.length;
  byId("client-owned").dataset.label = some ? `Owns ${count(details.owned)}:` : details.owned ? "Owns" : "Owns nothing";
  hint.hidden = true;
  byId("client").hidden = false;
}

/** @param {string} why */
function letGo(why) {
  change({ client: null });
  setText(hint, why);
}

const wake = poll(500, async (current) => {
  const { client } = state;
  if (!client) return;
  try {
    const details = await get("client", { client });
    if (current()) show(details);
  } catch (error) {
    if (!isNotFound(error)) throw error;
    if (current()) letGo(`Client ${client} has left.`);
  }
});

watch(["client"], () => {
  setText(byId("client-name"), state.client ?? "");
  setText(hint, usualHint);
  byId("client-tools").hidden = !state.client;
  if (!state.client) {
    hint.hidden = false;
    byId("client").hidden = true;
  }
  wake();
});

byId("client-clear").onclick = () => change({ client: null });
byId("client-locate").onclick = showViewpoints;
byId("kick-cancel").onclick = () => dialog.close();
byId("kick").onclick = () => {
  const { client } = state;
  setText(byId("kick-title"), `Kick client ${client}?`);
  byId("kick-problem").hidden = true;
  reason.value = "";
  byId("kick-form").onsubmit = async (event) => {
    event.preventDefault();
    try {
      await post("kick", { client, reason: reason.value.trim() });
      dialog.close();
      letGo(`Client ${client} was kicked.`);
    } catch (error) {
      setText(byId("kick-problem"), `Not kicked: ${error instanceof Error ? error.message : error}.`);
      byId("kick-problem").hidden = false;
    }
  };
  dialog.showModal();
};
