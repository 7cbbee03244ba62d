// The table of connections. Only the rows in sight are in the document.
import { get, poll } from "./api.js";
import { byId, byIdAs, child, clickOnEnter, fill, make, setText } from "./dom.js";
import { count, percent, rate, Recent } from "./format.js";
import { change, state, watch } from "./state.js";

const ROW_HEIGHT = 24;

/**
 * @typedef {object} Client
 * @property {string} id
 * @property {string} user
 * @property {string} address
 * @property {string} state
 * @property {number} round_trip_ms
 * @property {number} loss
 * @property {number} budget
 * @property {number} relevant
 * @property {number} bytes_out
 * @property {number} rate Bytes a second, worked out here.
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
const who = (c) => `${c.state === "ready" ? "" : `${c.state} · `}${c.user || c.address}`;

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
const filter = byIdAs("clients-filter", HTMLInputElement);
/** @type {Recent<Map<string, number>>} */
const recent = new Recent(4000);
/** @type {Client[]} */
let all = [];
/** @type {Client[]} */
let listed = [];
let order = { column: COLUMNS[0], sign: 1 };

function drawRows() {
  const room = Math.ceil(scroll.clientHeight / ROW_HEIGHT) + 8;
  const first = Math.max(0, Math.min(Math.floor(scroll.scrollTop / ROW_HEIGHT) - 4, listed.length - room));
  const shown = listed.slice(first, first + room);
  const below = listed.length - first - shown.length;
  byId("clients-space").style.padding = `${first * ROW_HEIGHT}px 0 ${below * ROW_HEIGHT}px`;
  const makeRow = () => clickOnEnter(make("tr", "", ...COLUMNS.map(() => make("td"))));
  fill(byId("clients"), shown, makeRow, (row, client) => {
    row.tabIndex = 0;
    row.title = `${client.user} ${client.address}`.trim();
    row.setAttribute("aria-current", String(client.id === state.client));
    row.onclick = () => change({ client: client.id === state.client ? null : client.id });
    COLUMNS.forEach((column, index) => {
      setText(child(row, index), column.text(client));
      child(row, index).className = column.tone?.(client) ?? "";
    });
  });
}

function arrange() {
  const wanted = filter.value.trim().toLowerCase();
  // An id alone would otherwise match a part of every address.
  const exact = all.filter((client) => client.id === wanted);
  listed = exact.length ? exact : all.filter((c) => `${who(c)} ${c.address}`.toLowerCase().includes(wanted));
  const { column: { key }, sign } = order;
  listed.sort((a, b) => sign * (Number(key(a) > key(b)) - Number(key(a) < key(b))));
  COLUMNS.forEach((column, index) => {
    const head = child(byId("clients-head"), index);
    if (column === order.column) head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    else head.removeAttribute("aria-sort");
  });
  setText(byId("clients-empty"), listed.length ? "" : all.length ? "No connection matches." : "Nobody is connected.");
  drawRows();
}

const wake = poll(1000, async () => {
  /** @type {{time_ms: number, clients: Client[]}} */
  const { time_ms: time, clients } = await get("clients");
  const { before, seconds } = recent.add(time, new Map(clients.map((client) => [client.id, client.bytes_out])));
  for (const client of clients) client.rate = (client.bytes_out - (before.get(client.id) ?? NaN)) / seconds;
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
scroll.onscroll = drawRows;
new ResizeObserver(drawRows).observe(scroll);
watch(["client"], drawRows);
watch(["up"], wake);
