// Sends the controls, which are the requests that change the server: pause, resume and kick. It reports what became of
// each. A control that got no answer is watched until the server's state shows that it took effect.
import { Failure, post } from "./api.js";
import { byId, child, fill, make, setHidden, setText } from "./dom.js";
import { setStandIn } from "./focus.js";
import { change, state, watch } from "./state.js";

/** A request that succeeds sooner than this needs no report. */
const REPORT_AFTER_MS = 700;
const SUCCESS_SHOWN_MS = 10_000;

/**
 * @typedef {object} Control
 * @property {string} run The run of the server that the operator was looking at. Any other refuses the request.
 * @property {string} subject What it acts on. Only one request for a subject is under way at a time.
 * @property {string} path
 * @property {import("./api.js").Query} query
 * @property {string} action Such as "kick client 3".
 * @property {string} success The sentence to show when it has been carried out.
 * @property {string} refusal Such as "Not kicked".
 * @property {() => string | false} observe Returns a sentence once the server's state shows that it took effect.
 *
 * @typedef {"sent" | "pending" | "done" | "refused" | "unknown"} Phase
 * @typedef {{control: Control, phase: Phase, text: string}} Outcome
 */

/** @param {{run: string | null, subject: string}} control */
const keyOf = ({ run, subject }) => `${run} ${subject}`;

/**
 * What became of the last request about a subject, unless that report has been dismissed.
 * @param {string | null} run
 * @param {string} subject
 */
export const outcomeOf = (run, subject) => state.outcomes.get(keyOf({ run, subject }));

/** @param {Outcome | undefined} outcome */
export const isUnderWay = (outcome) => outcome?.phase === "sent" || outcome?.phase === "pending";

/** @param {Outcome} outcome */
export function dismiss(outcome) {
  change({ outcomes: new Map([...state.outcomes].filter(([, other]) => other !== outcome)) });
}

/**
 * @param {Control} control
 * @param {Phase} phase
 * @param {string} text
 */
function record(control, phase, text) {
  const outcome = { control, phase, text };
  change({ outcomes: new Map(state.outcomes).set(keyOf(control), outcome) });
  if (phase === "done") setTimeout(() => dismiss(outcome), SUCCESS_SHOWN_MS);
  return outcome;
}

/**
 * Sends a control once, and never again by itself.
 * @param {Control} control
 * @returns {Promise<boolean>} Whether the server said that it was carried out.
 */
export async function send(control) {
  const { run, subject, path, query, action } = control;
  const earlier = outcomeOf(run, subject);
  if (isUnderWay(earlier)) return false;
  const sent = record(control, "sent", `Pending: the request to ${action} has no answer yet. It may still happen.`);
  const timer = setTimeout(() => record(control, "pending", sent.text), REPORT_AFTER_MS);
  try {
    await post(path, { ...query, run });
    if (outcomeOf(run, subject) === sent) dismiss(sent);
    else record(control, "done", control.success);
    return true;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    // If an earlier try got no answer, it may still take effect, even though this one was refused.
    const inDoubt = earlier?.phase === "unknown" && earlier.control.path === path;
    if (error.refused && !inDoubt) record(control, "refused", `${control.refusal}: ${error.message}.`);
    else record(control, "unknown", `Unknown: the request to ${action} got no answer. It may still take effect.`);
    return false;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Makes a button act once on a double click, and not at all while it is marked as unavailable. The first click may have
 * changed what the button does, or brought it under the pointer.
 * @param {HTMLElement} button
 */
export function ignoreRepeats(button) {
  button.addEventListener("click", (event) => {
    if (event.detail <= 1 && button.ariaDisabled !== "true") return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }, { capture: true });
}

// A held Enter would otherwise press a button many times, or open a dialog and then confirm it.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.repeat) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

watch(["status"], () => {
  for (const { control, phase } of state.outcomes.values()) {
    if (phase !== "unknown") continue;
    const news = control.run === state.run ? control.observe() :
      `The server restarted without answering the request to ${control.action}. It has no effect on this run.`;
    if (news) record(control, "done", news);
  }
});

watch(["outcomes"], () => {
  const shown = [...state.outcomes.values()].filter(({ phase }) => phase !== "sent");
  const makeReport = () => make("div", "", make("p"), Object.assign(make("button", "", "×"), { ariaLabel: "Dismiss" }));
  fill(byId("outcomes"), shown, ({ control }) => keyOf(control), makeReport, (report, outcome) => {
    report.className = outcome.phase;
    setText(child(report, 0), outcome.text);
    setHidden(child(report, 1), isUnderWay(outcome));
    child(report, 1).onclick = () => dismiss(outcome);
  });
});
setStandIn(byId("outcomes"), () => byId("state"));
