// The bar at the top of the page. It polls /api/status, and so learns for all panels whether the server answers. When
// the server has restarted, it loads the schema again.
import { Failure, get, poll } from "./api.js";
import { byId, setHidden, setText, showFigures } from "./dom.js";
import { count, growth, rate, Recent, unqualified } from "./format.js";
import { change, state, watch } from "./state.js";
import { onToken, showTokenProblem } from "./token.js";

const PLACED_COLOURS = ["#6cb2ff", "#e9a86b", "#c39bff", "#5fd0d6", "#f58fc0", "#b5d66b", "#8f9dff", "#d9c9a3"];
const OTHER_COLOUR = "#8493ab";

/** @type {Recent<import("./state.js").Status>} */
const recent = new Recent(3000);

/** @param {string} run */
async function loadSchema(run) {
  /** @type {{axes: string, types: import("./state.js").Type[], layouts: import("./state.js").Layout[]}} */
  const { axes, types, layouts } = await get("schema", { run });
  let placed = 0;
  for (const type of types) {
    const short = unqualified(type.name);
    type.label = types.some((other) => other !== type && unqualified(other.name) === short) ? type.name : short;
    const onMap = type.kind === "object" && type.position_field >= 0;
    type.colour = onMap ? PLACED_COLOURS[placed++ % PLACED_COLOURS.length] : OTHER_COLOUR;
  }
  return { types, layouts, axes, plane: axes === "xz" ? "xz" : "xy", hidden: new Set() };
}

/**
 * @param {string} label
 * @param {string} tone
 */
function showState(label, tone) {
  setText(byId("state"), label);
  byId("state").className = `pill ${tone}`;
  document.body.classList.toggle("down", !state.up);
}

/** @param {import("./state.js").Status} status */
function showTotals(status) {
  const { before, seconds } = recent.add(status.time_ms, status);
  showFigures(byId("totals"), [
    ["Tick", count(status.tick)],
    ["Clients", `${count(status.clients)} / ${count(status.max_clients)}`],
    ["Objects", count(status.objects)],
    ["Out", rate(growth(status.bytes_out, before.bytes_out, seconds))],
    ["In", rate(growth(status.bytes_in, before.bytes_in, seconds))],
    ["Overruns", count(status.overruns), status.overruns > before.overruns ? "bad" : ""],
  ]);
}

/** @param {Failure} failure */
function showFailure(failure) {
  const refused = failure.status === 401;
  showTokenProblem(failure);
  change({ up: false, locked: state.locked || refused });
  const [label, title] = refused ? ["Locked", "The server needs its token."] :
    failure.status !== 0 ? ["Not answering", `The server says: ${failure.message}.`] :
    failure.timedOut ? ["Not answering", "The server does not answer."] : ["Gone", "The server is gone."];
  showState(label, refused ? "warn" : "bad");
  setText(byId("notice-title"), title);
  const shown = state.status ? `This is how things stood at tick ${count(state.status.tick)}. ` : "";
  setText(byId("notice-text"), `${shown}The page keeps trying.`);
  setHidden(byId("notice"), false);
}

/** Asks for the status at once, and drops an answer that is on its way. */
export const refreshStatus = poll(500, async (current) => {
  try {
    /** @type {import("./state.js").Status} */
    const status = await get("status", { run: null });
    const { run } = status;
    // In another run the same ids mean other things.
    const fresh = run === state.run ? {} : { ...(await loadSchema(run)), run, client: null, object: null, space: 0 };
    if (current()) change({ ...fresh, status, up: true, locked: false });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (current()) showFailure(error);
  }
}, () => true);

onToken(refreshStatus);
watch(["run"], () => {
  recent.clear();
  const game = state.types[0]?.name.split(".").slice(0, -1).join(".");
  setText(byId("game"), game ? `/ ${game}` : "");
});
watch(["status"], () => {
  if (!state.status || !state.up) return;
  const conditions = [state.status.draining && "Draining", state.status.paused && "Paused"].filter(Boolean);
  showState(conditions.join(" · ") || "Running", conditions.length ? "warn" : "good");
  setHidden(byId("notice"), true);
  showTotals(state.status);
});
