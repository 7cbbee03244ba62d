// The map's legend, whose boxes filter by type.
import { byId, child, make, makeKey, setText } from "./dom.js";
import { count } from "./format.js";
import { BANDS, bandOf } from "./points.js";
import { change, state, watch } from "./state.js";

const bandKeys = BANDS.map(({ colour, label }) => makeKey(colour, label));
byId("staleness").append(...bandKeys);
/** By the type's index. @type {Map<number, HTMLElement>} */
const typeKeys = new Map();

/** @param {import("./points.js").Points} points */
export function countBands(points) {
  byId("staleness").hidden = !points.client;
  if (!points.client) return;
  const counts = BANDS.map(() => 0);
  points.staleness.forEach((staleness, i) => (counts[bandOf(staleness)] += state.hidden.has(points.types[i]) ? 0 : 1));
  // Those that are not in view may have been thinned.
  counts.slice(0, -1).forEach((sum, band) => setText(child(bandKeys[band], 2), count(sum)));
}

watch(["types"], () => {
  typeKeys.clear();
  state.types.forEach((type, index) => {
    if (type.kind !== "object" || type.position_field < 0) return;
    const box = Object.assign(make("input"), { type: "checkbox", checked: true });
    box.style.accentColor = type.colour;
    box.onchange = () => {
      const hidden = new Set(state.hidden);
      if (!hidden.delete(index)) hidden.add(index);
      change({ hidden });
    };
    typeKeys.set(index, make("label", "key", box, make("span", "", type.label), make("span")));
  });
  byId("types").replaceChildren(...(typeKeys.size ? typeKeys.values() : ["None has a position."]));
});

watch(["status"], () => {
  for (const [index, key] of typeKeys) setText(child(key, 2), count(state.status?.counts[index] ?? 0));
});
