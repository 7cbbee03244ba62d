// Reads a client's replicas as plain objects, and writes the predicted ones back when a step ends.
import { enums } from "./enums.js";
import type { Pointer } from "./exports.js";
import type { NativeClient } from "./native_client.js";
import { structs } from "./structs.js";
import type { Table } from "./values/tables.js";

export const LATEST = enums.REP_TIMELINE.indexOf("latest");
export const SHOWN = enums.REP_TIMELINE.indexOf("shown");
export const PREDICTED = enums.REP_TIMELINE.indexOf("predicted");

export class Replicas {
  readonly #native: NativeClient;
  /** During a step, the predicted objects that the game has been given. It gets the same one each time it asks. */
  #edited: Map<Table, Map<bigint, object>> | undefined;

  constructor(native: NativeClient) {
    this.#native = native;
  }

  find(timeline: number, table: Table, id: bigint): object | undefined {
    const { module, handle } = this.#native;
    const value = module._rep_client_find(handle, timeline, id, table.type);
    return value ? this.#read(timeline, table, id, value) : undefined;
  }

  all(timeline: number, table: Table, ownedOnly = false): Map<bigint, object> {
    const objects = new Map<bigint, object>();
    this.#forEach(timeline, table, ownedOnly, (id, value) => objects.set(id, this.#read(timeline, table, id, value)));
    return objects;
  }

  beginStep(): void {
    this.#edited = new Map();
  }

  /** Stores the game's edits. Returns an error for each object to which the game has written something impossible. */
  endStep(): unknown[] {
    const edited = this.#edited ?? [];
    this.#edited = undefined;
    const errors: unknown[] = [];
    for (const [table, objects] of edited) {
      this.#forEach(PREDICTED, table, false, (id, value) => {
        const object = objects.get(id);
        try {
          if (object) table.write(value, object);
        } catch (error) {
          errors.push(error);
        }
      });
    }
    return errors;
  }

  #read(timeline: number, table: Table, id: bigint, value: Pointer): object {
    if (timeline !== PREDICTED || !this.#edited) return table.read(value);
    const objects = this.#edited.get(table) ?? new Map<bigint, object>();
    const object = objects.get(id) ?? table.read(value);
    this.#edited.set(table, objects.set(id, object));
    return object;
  }

  #forEach(timeline: number, table: Table, ownedOnly: boolean, visit: (id: bigint, value: Pointer) => void): void {
    const { module, handle } = this.#native;
    const { sizeof, id, value } = structs.rep_cursor;
    module.withBytes(sizeof, (cursor) => {
      module._rep_client_begin(handle, timeline, table.type, Number(ownedOnly), cursor);
      while (module._rep_client_next(handle, cursor)) {
        visit(module.view.getBigUint64(cursor + id, true), module.view.getUint32(cursor + value, true));
      }
    });
  }
}
