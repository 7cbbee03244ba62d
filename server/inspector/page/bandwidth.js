// The bandwidth panel, which polls /api/costs. It has a row for each type of object or message, and an object's row
// opens to show its fields.
import { get, poll } from "./api.js";
import { byId, child, clickOnEnter, fill, make, setHidden, setText } from "./dom.js";
import { bytes, growth, percent, rate, Recent, steady } from "./format.js";
import { state, typeOf, watch } from "./state.js";

/**
 * @typedef {{kind: string, type: number, field: number, inbound: boolean, count: number, bits: number}} Cost
 * @typedef {{label: string, count: number, bits: number}} Part Both figures are rates, for one second.
 * @typedef {Part & {note: string, colour: string, parts: Part[]}} Group
 */

/** @type {Record<string, string>} */
const UNTYPED = { removal: "Removals", outcome: "Outcomes", packet: "Packet headers", other: "Joins, receipts" };

/** @type {Recent<Map<string, Cost>>} */
const recent = new Recent(5000);
/** @type {Set<string>} */
const opened = new Set();
/** The costs a second, over the last few seconds. Null until there are two samples. @type {Cost[] | null} */
let rates = null;
let meteredSince = 0;
let inbound = false;

/**
 * @template {Part} T
 * @param {T[]} list
 * @param {T} blank
 */
function findOrAdd(list, blank) {
  return list.find((item) => item.label === blank.label) ?? list[list.push(blank) - 1];
}

/** @param {Cost[]} costs */
function group(costs) {
  /** @type {Group[]} */
  const groups = [];
  for (const { kind, type: id, field, count, bits } of costs) {
    const type = typeOf(id);
    const label = type?.label ?? UNTYPED[kind] ?? kind;
    const note = type && type.kind !== "object" ? type.kind : "";
    const whole = findOrAdd(groups, { label, note, colour: type?.colour ?? "#566175", count: 0, bits: 0, parts: [] });
    whole.bits += bits;
    if (field < 0) whole.count += count;
    if (type?.kind !== "object") continue;
    const name = type.fields[field]?.name ?? (kind === "removal" ? "(removals)" : `(${kind} headers)`);
    const part = findOrAdd(whole.parts, { label: name, count: 0, bits: 0 });
    part.bits += bits;
    part.count += count;
  }
  for (const list of [groups, ...groups.map(({ parts }) => parts)]) list.sort((a, b) => b.bits - a.bits);
  return groups;
}

function makeRow() {
  const name = make("td", "", make("span"), make("small"));
  const share = make("td", "", make("div", "track", make("div", "bar")));
  return clickOnEnter(make("tr", "", name, share, make("td"), make("td"), make("td")));
}

function draw() {
  const groups = group((rates ?? []).filter((cost) => cost.inbound === inbound && cost.bits > 0));
  const total = groups.reduce((bits, whole) => bits + whole.bits, 0);
  const rows = groups.flatMap((whole) =>
    [whole, ...(opened.has(whole.label) ? whole.parts : [])].map((part) => ({ whole, part })));
  const keyOf = (/** @type {typeof rows[0]} */ { whole, part }) => `${whole.label}/${part === whole ? "" : part.label}`;
  fill(byId("costs"), rows, keyOf, makeRow, (row, { whole, part }) => {
    const opens = part === whole && whole.parts.length > 0;
    row.className = part === whole ? "" : "part";
    if (opens) row.tabIndex = 0;
    else row.removeAttribute("tabindex");
    row.ariaExpanded = opens ? String(opened.has(whole.label)) : null;
    row.onclick = () => {
      if (opens && !opened.delete(whole.label)) opened.add(whole.label);
      draw();
    };
    setText(child(row, 0, 0), part.label);
    setText(child(row, 0, 1), part === whole ? whole.note : "");
    row.title = `${part.label}: ${percent(part.bits / total)}`;
    Object.assign(child(row, 1, 0, 0).style, { width: percent(part.bits / total), background: whole.colour });
    const each = part.bits / part.count;
    setText(child(row, 2), part.count ? steady(part.count) : "");
    setText(child(row, 3), !part.count ? "" : part === whole ? bytes(each / 8) : `${steady(each)} bit`);
    setText(child(row, 4), rate(part.bits / 8));
  });
  setText(byId("costs-scope"), state.client ? `client ${state.client}` : "all clients");
  setText(byId("costs-rate"), rate(total / 8));
  setHidden(byId("costs-total"), !rates);
  const waiting = state.up ? "Measuring…" : "It cannot be measured while the server does not answer.";
  setText(byId("costs-empty"), rows.length ? "" : rates ? "Nothing in the last few seconds." : waiting);
  byId("costs-in").ariaPressed = String(inbound);
  byId("costs-out").ariaPressed = String(!inbound);
}

const wake = poll(700, async (current) => {
  /** @type {{since_ms: number, time_ms: number, costs: Cost[]}} */
  const { since_ms: since, time_ms: time, costs } = await get("costs", { client: state.client });
  if (!current()) return;
  if (since !== meteredSince) recent.clear();
  meteredSince = since;
  const totals = new Map(costs.map((cost) => [[cost.kind, cost.type, cost.field, cost.inbound].join(), cost]));
  const { before, seconds } = recent.add(time, totals);
  rates = seconds === 0 ? null : [...totals].map(([key, cost]) => ({
    ...cost,
    count: growth(cost.count, before.get(key)?.count ?? 0, seconds),
    bits: growth(cost.bits, before.get(key)?.bits ?? 0, seconds),
  }));
  draw();
});

for (const id of ["costs-in", "costs-out"]) {
  byId(id).onclick = () => {
    inbound = id === "costs-in";
    draw();
  };
}
watch(["up"], draw);
watch(["client", "run"], () => {
  recent.clear();
  rates = null;
  draw();
  wake();
});
