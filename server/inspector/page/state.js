// The state that the panels share: the server's schema and status, and what has been picked. A panel calls `change` to
// set a part of it, and `watch` to be told when a part changes.

/**
 * @typedef {{name: string, audience: string, reference: boolean}} Field
 * @typedef {object} Type
 * @property {number} id
 * @property {string} name
 * @property {string} kind
 * @property {number} position_field
 * @property {string[]} position The path of each coordinate.
 * @property {number} layout An index into the state's layouts.
 * @property {number} radius
 * @property {Field[]} fields
 * @property {string} label The name without its namespace, if that is enough to tell it by.
 * @property {string} colour
 *
 * @typedef {object} Layout Describes a table, or one element of a vector, by the paths of its values.
 * @property {string[]} references
 * @property {Record<string, number>} elements For each vector or collection, the index of its elements' layout.
 * @property {Record<string, string>} audiences Those that are narrower than the audience of the table around them.
 *
 * @typedef {object} Status
 * @property {string} run
 * @property {number} tick
 * @property {number} time_ms
 * @property {number} period_ms
 * @property {boolean} paused
 * @property {boolean} draining
 * @property {number} clients
 * @property {number} max_clients
 * @property {{fingerprint: string, clients: number}[]} schemas The server's own comes first.
 * @property {number} objects
 * @property {number[]} spaces The lowest of those in use.
 * @property {number} overruns
 * @property {number} bytes_out
 * @property {number} bytes_in
 * @property {number[]} counts The number of objects of each type.
 * @property {string[]} phases
 * @property {number[][]} ticks Milliseconds in each phase, oldest first.
 */

export const state = {
  /** Whether the server answers. */
  up: false,
  /** Whether the server has asked for a token, and has not answered since. */
  locked: false,
  /** The run of the server that every panel shows. Panels reset when it changes. @type {string | null} */
  run: null,
  /** @type {Type[]} */
  types: [],
  /** @type {Layout[]} */
  layouts: [],
  axes: "xy",
  plane: "xy",
  /** The space that the map shows. */
  space: 0,
  /** @type {Status | null} */
  status: null,
  /** @type {string | null} */
  client: null,
  /** @type {string | null} */
  object: null,
  /** The indices of the types that the map leaves out. @type {Set<number>} */
  hidden: new Set(),
  /** What became of the controls that were sent. @type {Map<string, import("./controls.js").Outcome>} */
  outcomes: new Map(),
};

/** @typedef {keyof typeof state} Key */

/** @type {{keys: Key[], listener: () => void}[]} */
const watchers = [];

/**
 * @param {Key[]} keys
 * @param {() => void} listener
 */
export function watch(keys, listener) {
  watchers.push({ keys, listener });
}

/** @param {Partial<typeof state>} changes */
export function change(changes) {
  const changed = /** @type {Key[]} */ (Object.keys(changes)).filter((key) => changes[key] !== state[key]);
  Object.assign(state, changes);
  for (const { keys, listener } of watchers) {
    if (keys.some((key) => changed.includes(key))) listener();
  }
}

/** @param {number} id */
export function typeOf(id) {
  return state.types.find((type) => type.id === id);
}
