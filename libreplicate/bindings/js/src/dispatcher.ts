// Takes the notices of the C client in each frame, and turns them into calls of listeners and settled promises.
import { enums } from "./enums.js";
import { codeName, ReplicateError } from "./errors.js";
import type { Pointer } from "./exports.js";
import type { Listener, Listeners } from "./listeners.js";
import type { NativeClient } from "./native_client.js";
import type { Outcome } from "./notices.js";
import { LATEST, type Replicas, SHOWN } from "./replicas.js";
import { StaleEffects } from "./stale_effects.js";
import { structs } from "./structs.js";
import type { Table } from "./values/tables.js";

const HELLO_TICKET = 0n;
const at = structs.rep_client_notice;

export class Dispatcher {
  /** Whether the host has let the client in. */
  joined = false;
  /** Why the connection ended, from the notice that says so. */
  ended: ReplicateError | undefined;
  readonly staleEffects = new StaleEffects();

  readonly #native: NativeClient;
  readonly #replicas: Replicas;
  readonly #listeners: Listeners;
  readonly #pending = new Map<bigint, (outcome: Outcome) => void>();
  /** The objects that have appeared and not vanished. The timelines may be ahead of the notices. */
  readonly #present = new Map<bigint, Table>();
  #ready = false;
  #helloRefusal: unknown;

  constructor(native: NativeClient, replicas: Replicas, listeners: Listeners) {
    this.#native = native;
    this.#replicas = replicas;
    this.#listeners = listeners;
  }

  outcomeOf(ticket: bigint): Promise<Outcome> {
    return new Promise((resolve) => this.#pending.set(ticket, resolve));
  }

  /** Adds a listener, and tells it what it has missed that still holds. So a game may add its listeners late. */
  listen(notice: string, table: Table | undefined, listener: Listener): () => void {
    const remove = this.#listeners.add(notice, table, listener);
    if (table && notice === "appeared") {
      for (const [id, its] of [...this.#present]) {
        const object = its === table && (this.#replicas.find(SHOWN, its, id) ?? this.#replicas.find(LATEST, its, id));
        if (object) this.#listeners.call(listener, [object, { id }]);
      }
    }
    const missed = notice === "ready" ? this.#ready && [] : notice === "disconnected" && this.ended && [this.ended];
    if (!missed) return remove;
    // These two wait until `on` has returned, because such a listener often removes itself.
    let wanted = true;
    queueMicrotask(() => wanted && this.#listeners.call(listener, missed));
    return () => {
      wanted = false;
      remove();
    };
  }

  /** Handles the waiting notices. It stops after the one of joining, so that the game can add its listeners first. */
  dispatch(): void {
    const { module } = this.#native;
    const joined = this.joined;
    module.withStruct(at, (notice) => {
      while (this.joined === joined && module._rep_client_poll(this.#native.handle, notice)) this.#handle(notice);
    });
  }

  // Everything is read out of a notice before a listener runs, because the listener may end the notice's life.
  #handle(notice: Pointer): void {
    const { module, schema } = this.#native;
    const kind = enums.REP_CLIENT_NOTICE[module.view.getUint32(notice + at.kind, true)];
    const table = schema.byType.get(module.view.getUint32(notice + at.type, true));
    switch (kind) {
      case undefined:
        return;
      case "connected":
        this.joined = true;
        return;
      case "ready":
        this.#ready = true;
        return this.#listeners.emit(kind, undefined);
      case "traveled":
        this.#ready = false;
        return this.#listeners.emit(kind, undefined, module.view.getUint32(notice + at.space, true));
      case "interrupted":
        return this.#listeners.emit(kind, undefined, this.#errorIn(notice));
      case "resumed":
        return this.#listeners.emit(kind, undefined);
      case "disconnected":
        this.#ready = false;
        this.ended = this.#errorIn(notice);
        return this.#listeners.emit(kind, undefined, this.ended);
      case "outcome":
        return this.#settle(notice, table);
      default:
        if (table) this.#handleValue(notice, kind, table);
    }
  }

  #errorIn(notice: Pointer): ReplicateError {
    const { module } = this.#native;
    const code = codeName(module.view.getUint32(notice + at.code, true));
    return new ReplicateError(code, module.repText(notice + at.reason) || code, { reason: this.#helloRefusal });
  }

  #settle(notice: Pointer, table: Table | undefined): void {
    const { view } = this.#native.module;
    const ticket = view.getBigUint64(notice + at.ticket, true);
    const status = enums.REP_STATUS[view.getUint32(notice + at.status, true)] ?? "unknown";
    const refusal = view.getBigInt64(notice + at.refusal, true);
    const outcome = status === "refused" ? { status, reason: table?.refusal(refusal) } : { status };
    if (ticket === HELLO_TICKET) this.#helloRefusal = outcome.reason;
    this.#pending.get(ticket)?.(outcome);
    this.#pending.delete(ticket);
  }

  /** Handles a notice that has an object or a message. That is read only if the game listens for it. */
  #handleValue(notice: Pointer, kind: string, table: Table): void {
    const { module } = this.#native;
    const id = module.view.getBigUint64(notice + at.id, true);
    if (kind === "appeared") this.#present.set(id, table);
    if (kind === "vanished") this.#present.delete(id);
    if (!this.#listeners.has(kind, table)) return;
    if (kind === "changed" && table.notifies && !module.view.getUint8(notice + at.notify)) return;
    const tick = Number(module.view.getBigUint64(notice + at.tick, true));
    if (table.kind === "effect" && this.staleEffects.has(tick)) return;
    const details = this.#detailsIn(notice, kind, table, id, tick);
    this.#listeners.emit(kind, table, table.read(module.view.getUint32(notice + at.value, true)), details);
  }

  #detailsIn(notice: Pointer, kind: string, table: Table, id: bigint, tick: number): object {
    const { module } = this.#native;
    const target = module.view.getBigUint64(notice + at.target, true);
    switch (kind) {
      case "message":
        return { tick };
      case "vanished": {
        const cause = enums.REP_VANISH[module.view.getUint32(notice + at.cause, true)];
        return { id, cause, successor: cause === "matched" ? target : undefined };
      }
      case "rebound":
        return { id, target, present: module.view.getUint8(notice + at.present) !== 0 };
      case "changed":
      case "corrected": {
        const mask = module.view.getUint32(notice + at.fields, true);
        // The words are little-endian, so field i is bit i % 8 of byte i / 8.
        const fields = table.fields.filter((_, i) => (module.view.getUint8(mask + (i >> 3)) >> (i & 7)) & 1);
        const before = table.read(module.view.getUint32(notice + at.before, true));
        return kind === "changed" ? { id, before, fields } : { id, tick, predicted: before, fields };
      }
      default:
        return { id };
    }
  }
}
