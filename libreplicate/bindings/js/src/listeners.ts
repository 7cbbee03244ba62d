// The listeners that a game has added to one client. An exception in one never reaches the client's own code, so the
// other listeners and the rest of the frame still run.
import type { Table } from "./values/tables.js";

export type Listener = (...args: unknown[]) => unknown;

interface Entry {
  readonly listener: Listener;
  removed: boolean;
}

const keyOf = (notice: string, table?: Table): string => (table ? `${notice} ${table.name}` : notice);

/** Reports an error as if nothing had caught it: in a page to the console, and in Node as "uncaughtException". */
function reportUncaught(error: unknown): void {
  queueMicrotask(() => {
    throw error;
  });
}

export class Listeners {
  // A list is replaced and never changed, so a listener that is added during a notice does not get that notice.
  readonly #lists = new Map<string, readonly Entry[]>();

  /** Returns a function that removes the listener again. */
  add(notice: string, table: Table | undefined, listener: Listener): () => void {
    const key = keyOf(notice, table);
    const entry = { listener, removed: false };
    this.#lists.set(key, [...(this.#lists.get(key) ?? []), entry]);
    return () => {
      entry.removed = true;
      this.#lists.set(key, this.#lists.get(key)?.filter((other) => other !== entry) ?? []);
    };
  }

  has(notice: string, table?: Table): boolean {
    return Boolean(this.#lists.get(keyOf(notice, table))?.length);
  }

  emit(notice: string, table: Table | undefined, ...args: unknown[]): void {
    for (const { listener, removed } of this.#lists.get(keyOf(notice, table)) ?? []) {
      if (!removed) this.call(listener, args, notice === "error");
    }
  }

  call(listener: Listener, args: unknown[], handlesErrors = false): void {
    try {
      const result = listener(...args);
      // Without a listener for errors, a promise is left alone, since the game may be handling its rejection elsewhere.
      if (result instanceof Promise && !handlesErrors && this.has("error")) result.catch((error) => this.report(error));
    } catch (error) {
      if (handlesErrors) reportUncaught(error);
      else this.report(error);
    }
  }

  /** Passes on an error that is the game's own. */
  report(error: unknown): void {
    if (this.has("error")) this.emit("error", undefined, error);
    else reportUncaught(error);
  }
}
