// The Client that `connect` returns. It checks each call's arguments, and runs the frames from the attempt to connect
// until the last byte is freed.
import { describe, findTable, isBoolean, isFunction, isId } from "./arguments.js";
import type { Client, Stats } from "./client.js";
import { Dispatcher } from "./dispatcher.js";
import { enums } from "./enums.js";
import { ReplicateError } from "./errors.js";
import type { Link } from "./link.js";
import { type Listener, Listeners } from "./listeners.js";
import type { NativeClient } from "./native_client.js";
import type { Outcome } from "./notices.js";
import type { Conditions, Smoothing } from "./options.js";
import { Pump } from "./pump.js";
import { LATEST, PREDICTED, Replicas, SHOWN } from "./replicas.js";
import { toNanoseconds } from "./time.js";
import type { Table } from "./values/tables.js";

const CLIENT_NOTICES = ["step", "ready", "traveled", "interrupted", "resumed", "disconnected", "error"];
const OBJECT_NOTICES = ["appeared", "changed", "vanished", "corrected", "rebound"];

type Timeline = (name: string, ...id: unknown[]) => unknown;

/** A promise, with the means to settle it. */
class Deferred {
  resolve!: () => void;
  reject!: (error: unknown) => void;
  readonly promise = new Promise<void>((resolve, reject) => {
    this.resolve = resolve;
    this.reject = reject;
  });
}

// The types of the tables exist only for the game's compiler, so this class has Client's members without them.
export class RunningClient implements Record<keyof Client, unknown> {
  readonly #native: NativeClient;
  readonly #link: Link;
  readonly #listeners = new Listeners();
  readonly #replicas: Replicas;
  readonly #dispatcher: Dispatcher;
  readonly #pump: Pump;
  readonly #tickets = new WeakMap<Promise<Outcome>, bigint>();
  readonly #joined = new Deferred();
  readonly #freed = new Deferred();
  /** It is set when the client is freed. */
  #lastStats: Stats | undefined;
  #closedByGame = false;
  /** Whether the last notice has been handled. Until then, listeners may use a client that the game has closed. */
  #over = false;

  /** Takes over a native client that is connecting through this link. */
  constructor(native: NativeClient, link: Link) {
    this.#native = native;
    this.#link = link;
    this.#replicas = new Replicas(native);
    this.#dispatcher = new Dispatcher(native, this.#replicas, this.#listeners);
    this.#pump = new Pump((now, steps, afterBreak) => this.#frame(now, steps, afterBreak));
    link.onWake(() => this.#pump.wake());
    this.#pump.wake();
  }

  /** Resolves when the host has let the client in, and rejects if it never does. */
  static joined(client: RunningClient): Promise<void> {
    return client.#joined.promise;
  }

  get state(): string | undefined {
    return enums.REP_CLIENT[this.#native.module._rep_client_get_state(this.#native.handle)];
  }
  get progress(): number {
    return this.#native.module._rep_client_progress(this.#native.handle);
  }
  get interrupted(): boolean {
    return this.#native.module._rep_client_interrupted(this.#native.handle) !== 0;
  }
  get paused(): boolean {
    return this.#native.module._rep_client_paused(this.#native.handle) !== 0;
  }
  get connection(): bigint {
    return BigInt.asUintN(64, this.#native.module._rep_client_connection(this.#native.handle));
  }
  get space(): number {
    return this.#native.module._rep_client_space(this.#native.handle) >>> 0;
  }
  get tickRate(): number {
    return this.#native.module._rep_client_tick_rate(this.#native.handle);
  }
  get tick(): number {
    return Number(this.#native.module._rep_client_tick(this.#native.handle));
  }
  get shownTime(): number {
    return this.#native.module._rep_client_shown_time(this.#native.handle);
  }
  get hostTime(): number {
    return this.#native.module._rep_client_host_time(this.#native.handle);
  }
  get stats(): Stats {
    return this.#lastStats ?? { transport: this.#link.transport(), ...this.#native.stats() };
  }

  update(): void {
    this.#use();
    this.#pump.update();
  }

  on(notice: string, ...rest: unknown[]): () => void {
    const { schema } = this.#use();
    let table: Table | undefined;
    if (notice === "message") table = findTable(schema, rest.shift(), "event", "effect");
    else if (OBJECT_NOTICES.includes(notice)) table = findTable(schema, rest.shift(), "object");
    else if (!CLIENT_NOTICES.includes(notice)) {
      const known = [...CLIENT_NOTICES, "message", ...OBJECT_NOTICES].join(", ");
      throw new TypeError(`there is no notice called ${describe(notice)}; there are ${known}`);
    }
    isFunction(rest[0], "a listener");
    return this.#dispatcher.listen(notice, table, rest[0] as Listener);
  }

  readonly shown = this.#timeline(SHOWN);
  readonly latest = this.#timeline(LATEST);
  readonly predicted = this.#timeline(PREDICTED);

  owned(name: string): Map<bigint, object> {
    return this.#replicas.all(LATEST, this.#objectTable(name), true);
  }

  owns(id: bigint): boolean {
    const { module, handle } = this.#use(id);
    return module._rep_client_owns(handle, id) !== 0;
  }

  setInput(name: string, id: bigint, input: unknown): void {
    const native = this.#use(id);
    const table = this.#inputTable(name);
    table.lend(input, (value) => native.module._rep_client_set_input(native.handle, id, table.type, value));
  }

  input(name: string, id: bigint): object {
    const { module, handle } = this.#use(id);
    const table = this.#inputTable(name);
    return table.read(module._rep_client_input(handle, id, table.type));
  }

  setPredicted(id: bigint, predicted: boolean): boolean {
    const { module, handle } = this.#use(id);
    isBoolean(predicted, "predicted");
    return module._rep_client_set_predicted(handle, id, Number(predicted)) !== 0;
  }

  teleport(id: bigint): void {
    const { module, handle } = this.#use(id);
    module._rep_client_teleport(handle, id);
  }

  send(name: string, message?: unknown): Promise<Outcome> {
    const native = this.#use();
    const table = findTable(native.schema, name, "request", "command");
    return table.lend(message, (value) => {
      if (this.state === "disconnected") return this.#remember(Promise.resolve({ status: "unknown" }), 0n);
      const ticket = BigInt.asUintN(64, native.module._rep_client_send(native.handle, table.type, value));
      return this.#remember(this.#dispatcher.outcomeOf(ticket), ticket);
    });
  }

  predictSpawn(sent: Promise<Outcome>, name: string, object: unknown): bigint | undefined {
    const native = this.#use();
    const table = this.#objectTable(name);
    const ticket = this.#tickets.get(sent);
    if (ticket === undefined) throw new TypeError("predictSpawn needs the promise that this client's send returned");
    return table.lend(object, (value) => {
      const id = native.module._rep_client_predict_spawn(native.handle, ticket, table.type, value);
      return BigInt.asUintN(64, id) || undefined;
    });
  }

  setSmoothing(smoothing: Smoothing): void {
    this.#use().setSmoothing(smoothing);
  }

  simulate(conditions: Conditions): void {
    this.#use();
    this.#link.simulate(conditions);
  }

  close(): Promise<void> {
    if (!this.#closedByGame) {
      this.#closedByGame = true;
      this.#native.module._rep_client_disconnect(this.#native.handle);
      this.#pump.takeOver();
    }
    return this.#freed.promise;
  }

  /** Checks that the client may still be used, and that each argument is an id. */
  #use(...ids: unknown[]): NativeClient {
    if (this.#closedByGame && this.#over) throw new ReplicateError("invalid", "this client has been closed");
    for (const id of ids) isId(id, "the id");
    return this.#native;
  }

  #objectTable(name: string): Table {
    return findTable(this.#use().schema, name, "object");
  }

  #inputTable(name: string): Table {
    const { input } = this.#objectTable(name);
    if (!input) throw new TypeError(`${name} takes no input, because it has no controlled_by`);
    return input;
  }

  #timeline(timeline: number): Timeline {
    return (name, ...ids) => {
      const table = this.#objectTable(name);
      if (ids.length === 0) return this.#replicas.all(timeline, table);
      const id = ids[0] ?? 0n;
      isId(id, "the id");
      return this.#replicas.find(timeline, table, id as bigint);
    };
  }

  #remember(sent: Promise<Outcome>, ticket: bigint): Promise<Outcome> {
    this.#tickets.set(sent, ticket);
    return sent;
  }

  #frame(now: number, steps: boolean, afterBreak: boolean): boolean {
    const { module, handle } = this.#native;
    const dispatcher = this.#dispatcher;
    const wasJoined = dispatcher.joined;
    dispatcher.staleEffects.beginFrame(now, this.tick, this.tickRate);
    // A receive that no step follows tells the C client that the game has had a break, and has not merely stalled.
    if (afterBreak) module._rep_client_receive(handle, toNanoseconds(now));
    module._rep_client_receive(handle, toNanoseconds(now));
    dispatcher.dispatch();
    if (steps && wasJoined) this.#runSteps();
    module._rep_client_flush(handle);
    if (dispatcher.ended) {
      this.#over = true;
      this.#joined.reject(dispatcher.ended);
      if (module._rep_client_closed(handle)) this.#free();
      return false;
    }
    if (!dispatcher.joined) return false;
    this.#joined.resolve();
    // The rest after joining lets the game's `await connect` return before the next notices are handled.
    return !wasJoined || (this.state !== "disconnected" && !this.interrupted);
  }

  #runSteps(): void {
    for (let step = this.#native.nextStep(); step; step = this.#native.nextStep()) {
      this.#replicas.beginStep();
      this.#listeners.emit("step", undefined, step);
      for (const error of this.#replicas.endStep()) this.#listeners.report(error);
    }
  }

  #free(): void {
    this.#lastStats = this.stats;
    this.#pump.stop();
    this.#native.free();
    this.#link.free();
    this.#freed.resolve();
  }
}
