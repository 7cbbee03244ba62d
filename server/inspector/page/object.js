// The panel of the picked object. It polls /api/object, and shows the object's fields and why the picked client does or
// does not see it.
import { get, isNotFound, poll } from "./api.js";
import { entryOf } from "./browser.js";
import { byId, byIdAs, empty, setHidden, setText, showFigures } from "./dom.js";
import { placeOf, showFields } from "./fields.js";
import { setStandIn } from "./focus.js";
import { count, rough } from "./format.js";
import { centreOn } from "./map.js";
import { ALL_SPACES } from "./spaces.js";
import { change, state, typeOf, watch } from "./state.js";

/** Fields with more bytes of JSON than this, such as long strings, are read again only when the user asks. */
const LARGE = 50_000;
const ELEMENTS_A_PAGE = 50;

/**
 * @typedef {object} Why Its members are those of rep_explanation.
 * @property {string} sentence
 * @property {string} decided_by
 * @property {boolean} relevant
 * @property {boolean} in_view
 * @property {boolean} held
 * @property {boolean} rate_limited
 * @property {number} type_priority
 * @property {number} object_priority
 * @property {number} connection_priority
 * @property {number} closeness
 * @property {number} debt
 * @property {number} changed
 * @property {number} sent
 * @property {number} confirmed
 * @property {number} staleness
 *
 * @typedef {object} Reply
 * @property {string} id
 * @property {number} tick
 * @property {number} type
 * @property {string | null} owner
 * @property {number} team
 * @property {number} space
 * @property {Record<string, unknown> | null} fields
 * @property {Record<string, import("./vector.js").Page>} [vectors]
 * @property {Why | null} why
 * @property {number} fields_size
 */

const search = byIdAs("search-id", HTMLInputElement);
/** @type {{x: number, y: number} | null} */
let place = null;
let space = 0;
let large = false;
let centreWhenRead = false;
/** Whether the object has been read since it, or the client, was picked. */
let read = false;
/** Where the page of each vector starts, as the query names it. @type {Record<string, number>} */
let skips = {};
/** The object of this run that was picked last, even if it has been closed. @type {string | null} */
let lastChosen = null;

/** @param {string} text */
function showProblem(text) {
  setText(byId("object-problem"), text);
  setHidden(byId("object-problem"), !text);
}

/** @param {number} ticks */
function age(ticks) {
  if (ticks <= 0) return "this tick";
  if (ticks < 100) return ticks === 1 ? "1 tick ago" : `${ticks} ticks ago`;
  const seconds = (ticks * (state.status?.period_ms ?? 0)) / 1000;
  return seconds < 600 ? `${rough(seconds)} s ago` : `${count(seconds / 60)} min ago`;
}

/** @param {Reply} reply */
function showWhy({ id, tick, why }) {
  byId("why").className = !why ? "" : why.relevant ? "good" : "warn";
  setText(byId("why-verdict"), why ? `${why.relevant ? "Relevant" : "Not relevant"} to client ${state.client}` : "");
  const reason = why?.sentence.replace(/^(?:Not r|R)elevant: (.)/, (_, first) => first.toUpperCase());
  setText(byId("why-sentence"), reason ?? "Pick a connection to learn whether it sees this object, and why.");
  const parent = why?.decided_by !== id && why?.decided_by;
  setHidden(byId("why-parent"), !parent);
  setText(byId("why-parent"), parent ? `Go to ${parent}, which it follows` : "");
  byId("why-parent").onclick = () => change({ object: parent || null });
  if (!why) {
    showFigures(byId("why-figures"), []);
    setText(byId("why-priority"), "");
    return;
  }

  // The host forgets what it sent once an object is out of view.
  const none = why.in_view ? "not yet" : "–";
  const priority = why.type_priority * why.object_priority * why.connection_priority * why.closeness;
  showFigures(byId("why-figures"), [
    ["Priority", rough(priority)],
    ["Changed", why.changed ? age(tick - why.changed) : "–"],
    ["Last sent", why.sent ? age(tick - why.sent) : none],
    ["Confirmed", why.confirmed ? age(tick - why.confirmed) : none],
  ]);
  const notes = [
    `Type ${rough(why.type_priority)} × object ${rough(why.object_priority)} × client ` +
      `${rough(why.connection_priority)} × closeness ${why.closeness.toFixed(2)}.`,
    why.relevant && !why.held && "The client has yet to confirm that it holds it.",
    why.debt > 0 && `It waits for the budget, with an accumulated priority of ${rough(why.debt)}.`,
    why.rate_limited && "A change waits for its type's max_rate.",
  ];
  setText(byId("why-priority"), notes.filter(Boolean).join(" "));
}

function showParts() {
  setHidden(byId("browser"), Boolean(state.object));
  setHidden(byId("object"), !state.object);
  setHidden(byId("object-reasons"), !read);
  setHidden(byId("object-hint"), read);
  setText(byId("object-hint"), state.up ? "Reading…" : "It cannot be read while the server does not answer.");
  setHidden(byId("object-locate"), !place);
  setHidden(byId("fields-again"), !large);
}

function readAgain() {
  large = false;
  wake();
}

/**
 * @param {string} path
 * @param {number} skip
 */
function turnTo(path, skip) {
  // The pages inside the old page's elements go with it.
  skips = Object.fromEntries(Object.entries(skips).filter(([name]) => !name.startsWith(`skip.${path}[`)));
  skips[`skip.${path}`] = skip;
  readAgain();
}

function locate() {
  if (!place) return;
  if (space !== ALL_SPACES) change({ space });
  centreOn(place);
}

/** @param {Reply} reply */
function show(reply) {
  const type = typeOf(reply.type);
  if (!type) return;
  read = true;
  space = reply.space;
  setText(byId("object-type"), type.label);
  showWhy(reply);
  if (reply.fields) {
    place = placeOf(type, reply.fields);
    large = reply.fields_size > LARGE;
    showFields(type, reply.fields, reply, turnTo);
  }
  if (centreWhenRead) locate();
  centreWhenRead = false;
  showParts();
}

const wake = poll(250, async (current) => {
  const { object: id, client } = state;
  if (!id) return;
  try {
    /** @type {Reply} */
    const reply = await get("object", { id, client, fields: Number(!large), elements: ELEMENTS_A_PAGE, ...skips });
    if (current()) show(reply);
  } catch (error) {
    if (!isNotFound(error)) throw error;
    if (!current()) return;
    const type = byId("object-type").textContent;
    change({ object: null });
    showProblem(type ? `${type} ${id} was destroyed.` : `There is no object ${id}.`);
  }
});

watch(["plane"], () => {
  place = null;
  readAgain();
});
watch(["client"], () => {
  read = false;
  showParts();
  wake();
});
watch(["object", "run"], () => {
  read = false;
  lastChosen = state.object ?? lastChosen;
  place = null;
  large = false;
  skips = {};
  centreWhenRead = false;
  showProblem("");
  setText(byId("object-type"), "");
  setText(byId("object-id"), state.object ?? "");
  empty(byId("fields"));
  showParts();
  wake();
});
watch(["run"], () => (lastChosen = null));
watch(["up"], showParts);

setStandIn(byId("object-panel"), () => (state.object ? byId("object-title") : entryOf(lastChosen)));
byId("object-clear").onclick = () => change({ object: null });
byId("object-locate").onclick = locate;
byId("fields-again").onclick = readAgain;
byId("search").onsubmit = (event) => {
  event.preventDefault();
  const text = search.value.replace(/["'\s,]/g, "");
  if (!/^(\d+|0x[\da-f]+)$/i.test(text) || BigInt(text) >> 64n) {
    showProblem("An id is a whole number of up to 64 bits.");
    return;
  }
  showProblem("");
  change({ object: String(BigInt(text)) });
  centreWhenRead = true;
};
