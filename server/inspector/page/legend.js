// The map's legend. Its check boxes hide and show types, and it counts the picked client's objects by staleness.
import { byId, child, fill, make, makeKey, setHidden, setText } from "./dom.js";
import { count } from "./format.js";
import { BANDS, bandOf } from "./points.js";
import { change, state, watch } from "./state.js";

const bandKeys = BANDS.map(({ colour, label }) => makeKey(colour, label));
byId("staleness").append(...bandKeys);

/** @param {import("./points.js").Points} points */
export function countBands(points) {
  setHidden(byId("staleness"), !points.client);
  if (!points.client) return;
  const counts = BANDS.map(() => 0);
  points.staleness.forEach((staleness, i) => (counts[bandOf(staleness)] += state.hidden.has(points.types[i]) ? 0 : 1));
  // The last band, "Not in view", gets no count, because the server may have thinned out its points.
  counts.slice(0, -1).forEach((sum, band) => setText(child(bandKeys[band], 2), count(sum)));
}

function makeTypeKey() {
  return make("label", "key", Object.assign(make("input"), { type: "checkbox" }), make("span"), make("span"));
}

watch(["client", "run"], () => setHidden(byId("staleness"), true));
watch(["status"], () => {
  const placed = [...state.types.entries()].filter(([, type]) => type.kind === "object" && type.position_field >= 0);
  setHidden(byId("types-empty"), placed.length > 0);
  fill(byId("types"), placed, ([, type]) => type.name, makeTypeKey, (key, [index, type]) => {
    const box = /** @type {HTMLInputElement} */ (child(key, 0));
    box.checked = !state.hidden.has(index);
    box.style.accentColor = type.colour;
    box.onchange = () => {
      const hidden = new Set(state.hidden);
      if (!hidden.delete(index)) hidden.add(index);
      change({ hidden });
    };
    setText(child(key, 1), type.label);
    setText(child(key, 2), count(state.status?.counts[index] ?? 0));
  });
});
