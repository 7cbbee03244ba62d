// The panel of the picked client. It polls /api/client, and shows the client's link, budget and owned objects.
import { get, isNotFound, poll } from "./api.js";
import { findClient, hasOlderSchema, rowOf } from "./clients.js";
import { ignoreRepeats } from "./controls.js";
import { byId, empty, fill, make, setHidden, setText, showFigures } from "./dom.js";
import { setStandIn } from "./focus.js";
import { count, percent } from "./format.js";
import { askToKick } from "./kick.js";
import { showViewpoints } from "./map.js";
import { usesSpaces } from "./spaces.js";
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
/** The picked client as it was last read, or null before that. @type {import("./clients.js").Client | null} */
let read = null;
/** The client of this run that was picked last, even if it is no longer picked. @type {string | null} */
let lastChosen = null;

/** @param {Details} details */
function show(details) {
  const { client } = details;
  // The map goes to the client's space when the client is picked, and again when it travels.
  if (read?.space !== client.space) change({ space: client.space });
  read = client;
  const space = usesSpaces() && `space ${client.space}`;
  const schema = hasOlderSchema(client) && `older schema ${client.schema.slice(0, 8)}`;
  const rest = [client.address, space, details.team && `team ${details.team}`, client.state, schema]
    .filter(Boolean).join(" · ");
  setText(byId("client-user"), client.user);
  setText(byId("client-rest"), client.user ? ` · ${rest}` : rest);
  const throttled = client.budget < details.full_budget;
  const limit = details.contested ? "Budget, spent" : throttled ? "Budget, cut" : "Budget";
  showFigures(byId("client-figures"), [
    ["Round trip", `${count(client.round_trip_ms)} ms`],
    ["Loss", percent(client.loss)],
    [limit, `${count(client.budget)} B`, details.contested || throttled ? "warn" : ""],
    ["Sees", count(client.relevant)],
    ["Stale", count(details.stale), details.most_staleness > 3 ? "warn" : ""],
  ]);
  const makeLink = () => make("button", "link");
  fill(byId("client-owned"), details.first_owned, ({ id }) => id, makeLink, (button, { id, type }) => {
    setText(button, typeOf(type)?.label ?? id);
    button.title = id;
    button.onclick = () => change({ object: id });
  });
  const some = details.owned > details.first_owned.length;
  byId("client-owned").dataset.label = some ? `Owns ${count(details.owned)}:` : details.owned ? "Owns" : "Owns nothing";
  showParts();
}

function showParts() {
  if (state.client) setText(hint, state.up ? "Reading…" : "It cannot be read while the server does not answer.");
  setHidden(hint, Boolean(read));
  setHidden(byId("client"), !read);
  setHidden(byId("client-tools"), !state.client);
  byId("kick").ariaDisabled = String(!read && !findClient(state.client));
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

watch(["client", "run"], () => {
  read = null;
  lastChosen = state.client ?? lastChosen;
  setText(byId("client-name"), state.client ?? "");
  setText(hint, usualHint);
  empty(byId("client-owned"));
  showParts();
  wake();
});
watch(["run"], () => (lastChosen = null));
watch(["up"], showParts);

setStandIn(byId("client-panel"), () => (state.client ? null : rowOf(lastChosen)));
byId("client-clear").onclick = () => change({ client: null });
byId("client-locate").onclick = () => {
  if (read) change({ space: read.space });
  showViewpoints();
};
byId("kick").onclick = () => {
  const client = read ?? findClient(state.client);
  if (client) askToKick(client, () => lastChosen === client.id && letGo(`Client ${client.id} was kicked.`));
};
ignoreRepeats(byId("kick"));
