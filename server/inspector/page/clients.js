// The table of connections, which polls /api/clients. There may be thousands, so only the rows in sight and those
// around the keyboard's focus are in the document.
import { get, poll } from "./api.js";
import { byId, byIdAs, child, childFor, clickOnEnter, fill, make, setHidden, setText } from "./dom.js";
import { count, growth, percent, rate, Recent } from "./format.js";
import { change, state, watch } from "./state.js";

const ROW_HEIGHT = 24;

/**
 * @typedef {object} Client
 * @property {string} id
 * @property {string} user
 * @property {string} address
 * @property {number} space
 * @property {string} schema Its fingerprint.
 * @property {string} state
 * @property {number} round_trip_ms
 * @property {number} loss
 * @property {number} budget
 * @property {number} relevant
 * @property {number} bytes_out
 * @property {number} rate Bytes a second, which the page works out from bytes_out.
 *
 * @typedef {object} Column
 * @property {string} title
 * @property {string} help
 * @property {(client: Client) => number | string} key
 * @property {(client: Client) => string} text
 * @property {(client: Client) => string} [tone]
 */

/** @type {(value: number, warn: number, bad: number) => string} */
const tone = (value, warn, bad) => (value >= bad ? "bad" : value >= warn ? "warn" : "");
/** @param {Client} c */
export const hasOlderSchema = (c) => c.schema !== (state.status?.schemas[0]?.fingerprint ?? c.schema);
/** @param {Client} c */
const who = (c) =>
  [c.state !== "ready" && c.state, hasOlderSchema(c) && "older", c.user || c.address].filter(Boolean).join(" · ");

/** @type {Column[]} */
const COLUMNS = [
  { title: "Id", help: "The connection's id", key: (c) => Number(c.id), text: (c) => c.id },
  { title: "Who", help: "The token's user, or else the address", key: who, text: who,
    tone: (c) => (c.state === "ready" ? "" : "warn") },
  { title: "RTT", help: "Round trip", key: (c) => c.round_trip_ms, text: (c) => `${count(c.round_trip_ms)} ms`,
    tone: (c) => tone(c.round_trip_ms, 200, 400) },
  { title: "Loss", help: "Recent share of state packets lost", key: (c) => c.loss, text: (c) => percent(c.loss),
    tone: (c) => tone(c.loss, 0.05, 0.2) },
  { title: "Budget", help: "Bytes a tick, after congestion control", key: (c) => c.budget,
    text: (c) => `${count(c.budget)} B` },
  { title: "Sees", help: "Objects in view", key: (c) => c.relevant, text: (c) => count(c.relevant) },
  { title: "Out", help: "Payload sent to it", key: (c) => c.rate || 0, text: (c) => rate(c.rate) },
];

const scroll = byId("clients-scroll");
const body = byId("clients");
const filter = byIdAs("clients-filter", HTMLInputElement);
/** @type {Recent<Map<string, number>>} */
const recent = new Recent(4000);
/** @type {Client[]} */
let all = [];
/** @type {Client[]} */
let listed = [];
let order = { column: COLUMNS[0], sign: 1 };

/** @param {string} id */
const keyOf = (id) => `${state.run} ${id}`;

/** @param {string | null} id */
export const findClient = (id) => all.find((client) => client.id === id);

/** @param {string | null} keep A client whose row is needed even if it is out of sight. */
function drawRows(keep = null) {
  const room = Math.ceil(scroll.clientHeight / ROW_HEIGHT) + 8;
  const first = Math.max(0, Math.min(Math.floor(scroll.scrollTop / ROW_HEIGHT) - 4, listed.length - room));
  const focused = document.activeElement;
  const kept = listed.findIndex(({ id }) => (keep ? id === keep : childFor(body, keyOf(id)) === focused));
  // The kept row's neighbours are there for the Tab key.
  const shown = [...listed.entries()].filter(([index]) =>
    (index >= first && index < first + room) || (kept >= 0 && Math.abs(index - kept) <= 1));
  const above = first - shown.filter(([index]) => index < first).length;
  const below = listed.length - above - shown.length;
  byId("clients-space").style.padding = `${above * ROW_HEIGHT}px 0 ${below * ROW_HEIGHT}px`;
  const makeRow = () => clickOnEnter(make("tr", "", ...COLUMNS.map(() => make("td"))));
  let place = above;
  fill(body, shown, ([, { id }]) => keyOf(id), makeRow, (row, [index, client]) => {
    // A row that is kept out of sight lies next to the others in the table, and is shifted to where it belongs.
    const shift = index - place++;
    row.style.transform = shift ? `translateY(${shift * ROW_HEIGHT}px)` : "";
    row.tabIndex = 0;
    row.title = `${client.address} ${client.user}`.trim();
    row.setAttribute("aria-current", String(client.id === state.client));
    row.onclick = (event) => event.detail <= 1 && change({ client: client.id === state.client ? null : client.id });
    COLUMNS.forEach((column, at) => {
      setText(child(row, at), column.text(client));
      child(row, at).className = column.tone?.(client) ?? "";
    });
  });
}

/**
 * Returns a row to give the focus to. It is the client's own, or the first in sight if the client is not listed.
 * @param {string | null} id
 */
export function rowOf(id) {
  const client = listed.find((other) => other.id === id) ?? listed[Math.ceil(scroll.scrollTop / ROW_HEIGHT)];
  if (!client) return byId("clients-panel");
  drawRows(client.id);
  return childFor(body, keyOf(client.id));
}

/** Redraws, and scrolls to follow the focused row if it has moved, unless the user had scrolled away from it. */
function drawAndFollowFocus() {
  const row = body.querySelector(":focus-visible");
  const top = () => (row?.getBoundingClientRect().top ?? 0) - scroll.getBoundingClientRect().top;
  const inSight = () => top() >= ROW_HEIGHT - 1 && top() <= scroll.clientHeight - ROW_HEIGHT + 1;
  const [followed, before] = [inSight(), top()];
  drawRows();
  if (followed && row?.isConnected && !inSight()) scroll.scrollTop += top() - before;
}

function arrange() {
  const wanted = filter.value.trim().toLowerCase();
  // An id alone would otherwise match a part of every address.
  const exact = all.filter((client) => client.id === wanted);
  /** A schema is matched only whole, for the same reason. @param {Client} c */
  const matches = (c) => c.schema === wanted || `${who(c)} ${c.address}`.toLowerCase().includes(wanted);
  listed = exact.length ? exact : all.filter(matches);
  const { column: { key }, sign } = order;
  listed.sort((a, b) => sign * (Number(key(a) > key(b)) - Number(key(a) < key(b))));
  COLUMNS.forEach((column, index) => {
    const head = child(byId("clients-head"), index);
    if (column === order.column) head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    else head.removeAttribute("aria-sort");
  });
  setText(byId("clients-empty"), listed.length ? "" : all.length ? "No connection matches." : "Nobody is connected.");
  drawAndFollowFocus();
}

/** Shows how many clients have each schema, if the server accepts more than one. A click lists only those. */
function showSchemas() {
  const schemas = state.status?.schemas ?? [];
  setHidden(byId("schemas"), schemas.length < 2);
  fill(byId("schemas"), schemas, ({ fingerprint }) => fingerprint, () => make("button", "link"), (button, schema) => {
    const { fingerprint, clients } = schema;
    setText(button, `${schema === schemas[0] ? "current" : fingerprint.slice(0, 8)}: ${count(clients)}`);
    button.title = `List the clients that have the schema ${fingerprint}`;
    button.onclick = () => {
      filter.value = filter.value === fingerprint ? "" : fingerprint;
      arrange();
    };
  });
}

const wake = poll(1000, async (current) => {
  /** @type {{time_ms: number, clients: Client[]}} */
  const { time_ms: time, clients } = await get("clients");
  if (!current()) return;
  const { before, seconds } = recent.add(time, new Map(clients.map((client) => [client.id, client.bytes_out])));
  for (const client of clients) client.rate = growth(client.bytes_out, before.get(client.id) ?? NaN, seconds);
  all = clients;
  arrange();
});

byId("clients-head").append(...COLUMNS.map((column, index) => {
  const button = make("button", "", column.title);
  button.title = column.help;
  button.onclick = () => {
    order = { column, sign: column === order.column ? -order.sign : index < 2 ? 1 : -1 };
    arrange();
  };
  return make("th", "", button);
}));
filter.oninput = arrange;
scroll.onscroll = () => drawRows();
body.addEventListener("focusin", () => requestAnimationFrame(() => drawRows()));
new ResizeObserver(() => drawRows()).observe(scroll);
watch(["client"], drawRows);
watch(["status"], showSchemas);
watch(["up"], wake);
watch(["run"], () => {
  recent.clear();
  all = listed = [];
  setText(byId("clients-empty"), "");
  drawRows();
  wake();
});
