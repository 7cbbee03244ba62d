// The choice of the space that the map shows. It is hidden in a game that uses only space 0.
import { byIdAs, fill, make, setHidden, setText } from "./dom.js";
import { change, state, watch } from "./state.js";

/** The space of an object that is in all of them. */
export const ALL_SPACES = 0xffffffff;

const choice = byIdAs("space", HTMLSelectElement);

export const usesSpaces = () => state.space !== 0 || (state.status?.spaces.length ?? 0) > 1;

watch(["status", "space"], () => {
  // The space on the map stays listed even if it has emptied, or lies beyond the server's list.
  const spaces = [...new Set([...(state.status?.spaces ?? []), state.space])].sort((a, b) => a - b);
  fill(choice, spaces, String, (space) => Object.assign(make("option"), { value: space }),
    (option, space) => setText(option, `Space ${space}`));
  if (choice.value !== String(state.space)) choice.value = String(state.space);
  setHidden(choice, !usesSpaces());
});
choice.onchange = () => change({ space: Number(choice.value) });
