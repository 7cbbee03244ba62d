// The button that pauses and resumes the world. It sends its requests through controls.js.
import { ignoreRepeats, isUnderWay, outcomeOf, send } from "./controls.js";
import { byId, byIdAs, setText } from "./dom.js";
import { setStandIn } from "./focus.js";
import { change, state, watch } from "./state.js";
import { refreshStatus } from "./status.js";

const SUBJECT = "world";

const button = byIdAs("pause", HTMLButtonElement);

watch(["status", "up", "outcomes"], () => {
  const outcome = outcomeOf(state.run, SUBJECT);
  const paused = state.status?.paused ?? false;
  const busy = isUnderWay(outcome);
  if (busy) setText(button, outcome?.control.path === "pause" ? "Pausing…" : "Resuming…");
  else setText(button, paused ? "Resume" : "Pause");
  button.classList.toggle("primary", paused);
  button.ariaDisabled = String(busy);
  button.disabled = !state.up;
});

button.onclick = async () => {
  if (!state.status) return;
  const { run } = state.status;
  const paused = !state.status.paused;
  const path = paused ? "pause" : "resume";
  const success = paused ? "The world is paused." : "The world is running.";
  const done = await send({
    run,
    subject: SUBJECT,
    path,
    query: {},
    action: `${path} the world`,
    success,
    refusal: paused ? "Not paused" : "Not resumed",
    observe: () => state.status?.paused === paused && success,
  });
  if (done && run === state.run) change({ status: { ...state.status, paused } });
  refreshStatus();
};
ignoreRepeats(button);
setStandIn(button, () => byId("state"));
