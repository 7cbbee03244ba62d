// The dialog that asks for the server's token. status.js goes on polling behind it, and the dialog closes once the
// server accepts a request.
import { hasToken, setToken } from "./api.js";
import { byId, byIdAs, setHidden } from "./dom.js";
import { setStandIn } from "./focus.js";
import { state, watch } from "./state.js";

const dialog = byIdAs("token-dialog", HTMLDialogElement);
const input = byIdAs("token", HTMLInputElement);

/** Takes a token from the page's address, and removes it there so that it is not bookmarked or passed on. */
function takeTokenFromAddress() {
  if (!location.hash.startsWith("#token=")) return;
  setToken(new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token") ?? "");
  history.replaceState(null, "", location.pathname);
}

/**
 * Says in the dialog why the server has not let the page in.
 * @param {import("./api.js").Failure} failure
 */
export function showTokenProblem(failure) {
  const refused = failure.status === 401;
  setHidden(byId("token-problem"), !refused || !hasToken());
  setHidden(byId("token-waiting"), refused);
}

/** @param {() => void} listener Called when the operator has entered a token. */
export function onToken(listener) {
  byId("token-form").onsubmit = (event) => {
    event.preventDefault();
    setToken(input.value);
    input.value = "";
    setHidden(byId("token-problem"), true);
    listener();
  };
}

takeTokenFromAddress();
addEventListener("hashchange", takeTokenFromAddress);
byId("unlock").onclick = () => dialog.showModal();
for (const element of [dialog, byId("unlock")]) setStandIn(element, () => byId(state.locked ? "unlock" : "state"));
watch(["locked"], () => {
  setHidden(byId("unlock"), !state.locked);
  if (state.locked) return dialog.showModal();
  input.value = "";
  dialog.close();
});
