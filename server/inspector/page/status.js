// The bar at the top, and the link to the server: its token, its schema, and whether it is there.
import { Failure, get, hasToken, poll, post, setToken } from "./api.js";
import { byId, byIdAs, setText, showFigures } from "./dom.js";
import { count, rate, Recent, unqualified } from "./format.js";
import { change, state } from "./state.js";

const PLACED_COLOURS = ["#6cb2ff", "#e9a86b", "#c39bff", "#5fd0d6", "#f58fc0", "#b5d66b", "#8f9dff", "#d9c9a3"];
const OTHER_COLOUR = "#8493ab";

const pause = byIdAs("pause", HTMLButtonElement);
const tokenDialog = byIdAs("token-dialog", HTMLDialogElement);
const tokenInput = byIdAs("token", HTMLInputElement);
/** @type {Recent<import("./state.js").Status>} */
const recent = new Recent(3000);

async function loadSchema() {
  /** @type {{axes: string, types: import("./state.js").Type[]}} */
  const { axes, types } = await get("schema");
  let placed = 0;
  for (const type of types) {
    const short = unqualified(type.name);
    type.label = types.some((other) => other !== type && unqualified(other.name) === short) ? type.name : short;
    const onMap = type.kind === "object" && type.position_field >= 0;
    type.colour = onMap ? PLACED_COLOURS[placed++ % PLACED_COLOURS.length] : OTHER_COLOUR;
  }
  const game = types[0]?.name.split(".").slice(0, -1).join(".");
  setText(byId("game"), game ? `/ ${game}` : "");
  return { types, axes, plane: axes === "xz" ? "xz" : "xy", hidden: new Set() };
}

/**
 * @param {string} label
 * @param {string} tone
 */
function showState(label, tone) {
  setText(byId("state"), label);
  byId("state").className = `pill ${tone}`;
  document.body.classList.toggle("down", !state.up);
  pause.disabled = !state.up;
}

/** @param {import("./state.js").Status} status */
function show(status) {
  if (status.draining) showState("Draining", "warn");
  else showState(status.paused ? "Paused" : "Running", status.paused ? "warn" : "good");
  setText(pause, status.paused ? "Resume" : "Pause");
  pause.classList.toggle("primary", status.paused);
  byId("notice").hidden = true;
  const { before, seconds } = recent.add(status.time_ms, status);
  showFigures(byId("totals"), [
    ["Tick", count(status.tick)],
    ["Clients", `${count(status.clients)} / ${count(status.max_clients)}`],
    ["Objects", count(status.objects)],
    ["Out", rate((status.bytes_out - before.bytes_out) / seconds)],
    ["In", rate((status.bytes_in - before.bytes_in) / seconds)],
    ["Overruns", count(status.overruns), status.overruns > before.overruns ? "bad" : ""],
  ]);
}

/** @param {Failure} failure */
function showFailure(failure) {
  change({ up: false });
  const locked = failure.status === 401;
  byId("notice").hidden = locked;
  if (locked) {
    showState("Locked", "warn");
    byId("token-problem").hidden = !hasToken();
    tokenDialog.showModal();
    return;
  }
  const gone = failure.status === 0;
  showState(gone ? "Gone" : "Not answering", "bad");
  setText(byId("notice-title"), gone ? "The server is gone." : `The server says: ${failure.message}.`);
  const shown = state.status ? `This is how things stood at tick ${count(state.status.tick)}. ` : "";
  setText(byId("notice-text"), `${shown}The page keeps trying.`);
}

async function refresh() {
  try {
    /** @type {import("./state.js").Status} */
    const status = await get("status");
    if (status.run !== state.status?.run) {
      // Another run, in which the same ids mean other things.
      recent.samples = [];
      change({ ...(await loadSchema()), client: null, object: null, status, up: true });
    }
    change({ status, up: true });
    show(status);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    showFailure(error);
  }
}

/** The token leaves the address, so that it is not bookmarked or passed on with it. */
function takeTokenFromAddress() {
  if (!location.hash.startsWith("#token=")) return;
  setToken(new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token") ?? "");
  history.replaceState(null, "", location.pathname);
  tokenDialog.close();
}

takeTokenFromAddress();
addEventListener("hashchange", takeTokenFromAddress);
const wake = poll(500, refresh, () => !tokenDialog.open);

byId("token-form").onsubmit = (event) => {
  event.preventDefault();
  setToken(tokenInput.value);
  tokenInput.value = "";
  tokenDialog.close();
  wake();
};

pause.onclick = () => post(state.status?.paused ? "resume" : "pause").then(wake, showFailure);
