// Unpacks the binary reply of /api/map for the map panel. server/inspector/map.cpp describes the layout.

/**
 * @typedef {{x: number, y: number, radius: number}} Viewpoint
 * @typedef {object} Points
 * @property {number} total How many objects are in the box.
 * @property {number} points How many of those the reply holds, after thinning.
 * @property {number} cost_ms
 * @property {number[]} cells The size of the grid's cells, for each type.
 * @property {Viewpoint[]} viewpoints
 * @property {BigUint64Array} ids
 * @property {Float32Array} xs
 * @property {Float32Array} ys
 * @property {Uint16Array} types
 * @property {Uint16Array} staleness
 * @property {string | null} client Whose staleness and viewpoints they are.
 */

/** The colours of staleness. Each band covers the values up to its `most`. The two highest values are not ages. */
export const BANDS = [
  { most: 0, colour: "#55d6a0", label: "Up to date" },
  { most: 3, colour: "#ecd95c", label: "1 to 3" },
  { most: 15, colour: "#ff9d4d", label: "4 to 15" },
  { most: 0xfffd, colour: "#ff5d6c", label: "16 or more" },
  { most: 0xfffe, colour: "#c39bff", label: "Not yet held" },
  { most: 0xffff, colour: "#4b5669", label: "Not in view" },
];

/** @param {number} staleness */
export function bandOf(staleness) {
  let band = BANDS.length - 1;
  while (band > 0 && staleness <= BANDS[band - 1].most) band -= 1;
  return band;
}

/**
 * @param {ArrayBuffer} bytes
 * @param {string | null} client
 * @returns {Points}
 */
export function unpack(bytes, client) {
  const start = 4 + new DataView(bytes).getUint32(0, true);
  const head = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, start - 4)));
  const count = head.points;
  return {
    ...head,
    client,
    ids: new BigUint64Array(bytes, start, count),
    xs: new Float32Array(bytes, start + 8 * count, count),
    ys: new Float32Array(bytes, start + 12 * count, count),
    types: new Uint16Array(bytes, start + 16 * count, count),
    staleness: new Uint16Array(bytes, start + 18 * count, count),
  };
}
