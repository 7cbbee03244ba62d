// The dialog that kicks a client. It stays tied to the client and the run that it was opened for, even if another
// client is picked or the server restarts meanwhile.
import { findClient, rowOf } from "./clients.js";
import { dismiss, ignoreRepeats, isUnderWay, outcomeOf, send } from "./controls.js";
import { byId, byIdAs, setHidden, setText, showFigures } from "./dom.js";
import { setStandIn } from "./focus.js";
import { state, watch } from "./state.js";

const dialog = byIdAs("kick-dialog", HTMLDialogElement);
const reason = byIdAs("kick-reason", HTMLInputElement);
const confirm = byId("kick-confirm");

/** @type {{run: string, id: string, onKicked: () => void} | null} */
let target = null;

/** @param {string} id */
const subjectOf = (id) => `client ${id}`;

function draw() {
  if (!target || !dialog.open) return;
  const { run, id } = target;
  const outcome = outcomeOf(run, subjectOf(id));
  const busy = isUnderWay(outcome);
  // The client stays picked behind the dialog for as long as it is connected.
  const gone = run !== state.run ? "The server has restarted, so this client is gone." :
    id !== state.client && "This client has left.";
  const text = [outcome?.phase !== "sent" && outcome?.text, !busy && outcome?.phase !== "done" && gone];
  setText(byId("kick-problem"), text.filter(Boolean).join(" "));
  setHidden(byId("kick-problem"), !text.some(Boolean));
  setText(confirm, busy ? "Kicking…" : "Kick");
  confirm.ariaDisabled = String(busy || Boolean(gone));
  reason.readOnly = busy || Boolean(gone);
  // A request that has been sent cannot be called back.
  setText(byId("kick-cancel"), gone || (outcome && outcome.phase !== "refused") ? "Close" : "Cancel");
}

/**
 * @param {import("./clients.js").Client} client The picked one.
 * @param {() => void} onKicked
 */
export function askToKick({ id, user, address }, onKicked) {
  if (!state.run) return;
  target = { run: state.run, id, onKicked };
  setText(byId("kick-title"), `Kick client ${id}?`);
  showFigures(byId("kick-who"), [["User", user || "none", user ? "" : "soft"], ["Address", address]]);
  reason.value = "";
  dialog.showModal();
  draw();
}

byId("kick-form").onsubmit = async (event) => {
  event.preventDefault();
  if (!target || !dialog.open || confirm.ariaDisabled === "true") return;
  const { run, id, onKicked } = target;
  const done = await send({
    run,
    subject: subjectOf(id),
    path: "kick",
    query: { client: id, reason: reason.value.trim() },
    action: `kick client ${id}`,
    success: `Client ${id} was kicked.`,
    refusal: "Not kicked",
    observe: () => !findClient(id) && `Client ${id} is no longer connected.`,
  });
  if (!done || run !== state.run) return;
  if (target.run === run && target.id === id) dialog.close();
  onKicked();
};

// A refusal that was read in the dialog need not be reported again.
dialog.onclose = () => {
  const outcome = target && outcomeOf(target.run, subjectOf(target.id));
  if (outcome?.phase === "refused") dismiss(outcome);
};
byId("kick-cancel").onclick = () => dialog.close();
ignoreRepeats(confirm);
ignoreRepeats(byId("kick-cancel"));
setStandIn(dialog, () => (state.client ? byId("kick") : rowOf(target?.run === state.run ? target.id : null)));
watch(["outcomes", "run", "client"], draw);
watch(["locked"], () => state.locked && dialog.close());
