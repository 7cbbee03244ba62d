// The public face of a client, which `connect` returns. replicate/c/client.h gives the full contract of each call.
import type { ClientNotices, ObjectNotices, Outcome } from "./notices.js";
import type { Conditions, ConnectOptions, Smoothing } from "./options.js";
import type { Id, Init, Schema, TableMap } from "./schema.js";

/** The names of the tables that have one of these kinds. */
export type NameOf<T extends TableMap, Kind> = {
  [Name in keyof T & string]: Kind extends T[Name]["kind"] ? Name : never;
}[keyof T & string];

type ObjectName<T extends TableMap> = NameOf<T, "object">;
type InputOf<T extends TableMap, Name extends keyof T> = T[Name] extends { input: infer Input } ? Input : never;
type ReasonOf<T extends TableMap, Name extends keyof T> = T[Name] extends { refusal: infer Enum } ? Enum : undefined;

/** Looks up objects on one timeline. Each result is a copy, which the game may keep. */
export interface Timeline<T extends TableMap> {
  /** Returns all objects of a table, by id. */
  <Name extends ObjectName<T>>(table: Name): Map<Id<Name>, T[Name]["value"]>;
  /** Returns one object, or undefined if the client does not hold it. So a reference may be passed as it is. */
  <Name extends ObjectName<T>>(table: Name, id: Id | null | undefined): T[Name]["value"] | undefined;
}

/** `transport`, `roundTrip`, `loss`, `interpolationDelay` and `objects` describe the present. The rest are totals. */
export interface Stats {
  transport: "webtransport" | "websocket";
  /** In milliseconds. */
  roundTrip: number;
  /** The recent share of state packets that were lost, from 0 to 1. */
  loss: number;
  /** How many milliseconds a typical update waits before it is shown. */
  interpolationDelay: number;
  objects: number;
  /** Payload, without the transport's headers. */
  bytesIn: number;
  bytesOut: number;
  /** Steps that were run, without replays. */
  steps: number;
  /** Times that the host's state differed from the prediction. */
  corrections: number;
  /** Times that the client resumed its connection. */
  resumed: number;
}

/**
 * One connection to a host, and the replicas of the objects that it may see.
 *
 * Once the connection has ended, the client holds no objects and every outcome is "unknown". Once the game has closed
 * it and "disconnected" has fired, its methods throw.
 */
export interface Client<T extends TableMap = TableMap> {
  /** It is "loading" after joining and after each travel, until the notice "ready". */
  readonly state: "loading" | "ready" | "disconnected";
  /** How much of the loading is done, from 0 to 1. */
  readonly progress: number;
  /** Whether the link is down and the client is trying to resume. `state` does not change meanwhile. */
  readonly interrupted: boolean;
  /** Whether the host has paused its world. */
  readonly paused: boolean;
  /** The id that the host gave this connection. */
  readonly connection: bigint;
  /** The space whose objects the client holds. */
  readonly space: number;
  /** How many steps the host runs a second. */
  readonly tickRate: number;
  /** The host's tick in the newest state received. */
  readonly tick: number;
  /** The moment that `shown` stands at, in the host's ticks. */
  readonly shownTime: number;
  /** An estimate of the host's present time, in ticks. */
  readonly hostTime: number;
  readonly stats: Stats;

  /**
   * Runs one frame: it takes in packets, calls the listeners, runs the steps that are due, and sends. A game that draws
   * calls it at the start of each animation frame, and from then on has steps only inside this call.
   *
   * A program that never calls it is updated by a timer. Whenever the calls stop, as in a hidden tab, the client keeps
   * its connection and its notices going, but takes no steps.
   */
  update(): void;

  /** Each of these adds a listener, and returns a function that removes it. */
  on<Notice extends keyof ClientNotices>(
    notice: Notice,
    listener: (...args: ClientNotices[Notice]) => void,
  ): () => void;
  on<Notice extends keyof ObjectNotices<string, object>, Name extends ObjectName<T>>(
    notice: Notice,
    table: Name,
    listener: (object: T[Name]["value"], details: ObjectNotices<Name, T[Name]["value"]>[Notice]) => void,
  ): () => void;
  on<Name extends NameOf<T, "event" | "effect">>(
    notice: "message",
    table: Name,
    listener: (message: T[Name]["value"], details: { tick: number }) => void,
  ): () => void;

  /** The state to draw. An object here is interpolated, or else is predicted with its corrections eased in. */
  readonly shown: Timeline<T>;
  /** The newest state received. */
  readonly latest: Timeline<T>;
  /**
   * The state to simulate: the client's own objects that have `predicted` fields, those named by `setPredicted`, and
   * its predicted spawns. During a step, the game edits these objects, and the edits count when the step ends.
   */
  readonly predicted: Timeline<T>;
  /** Returns the objects of a table that this client owns, in their latest state. */
  owned<Name extends ObjectName<T>>(table: Name): Map<Id<Name>, T[Name]["value"]>;
  owns(id: Id): boolean;

  /**
   * Sets the input for an object that this client owns, and does nothing for any other object or in a replayed step.
   * The input stays in force until it is set again, except that `press` fields count for one step only.
   */
  setInput<Name extends ObjectName<T>>(table: Name, id: Id<Name>, input: Init<InputOf<T, Name>>): void;
  /** Returns an object's input for the step in progress, rounded as the host will see it. */
  input<Name extends ObjectName<T>>(table: Name, id: Id<Name>): InputOf<T, Name>;
  /** Puts another's object on the predicted timeline, or takes it off. Returns false if it cannot be predicted. */
  setPredicted(id: Id, predicted: boolean): boolean;
  /** Marks a predicted object's changes in this step as a jump, so that it is not drawn on the way. */
  teleport(id: Id): void;

  /** Sends a request or a command. The promise never rejects. A value that does not fit the table throws at once. */
  send<Name extends NameOf<T, "request" | "command">>(
    table: Name,
    message?: Init<T[Name]["value"]>,
  ): Promise<Outcome<ReasonOf<T, Name>>>;
  /**
   * Shows an object at once, without waiting for the host to spawn it for the message that `send` returned `sent` for.
   * Returns the stand-in's id, or undefined if the message has its outcome already.
   */
  predictSpawn<Name extends ObjectName<T>>(
    sent: Promise<Outcome>,
    table: Name,
    object: Init<T[Name]["value"]>,
  ): Id<Name> | undefined;

  /** Replaces the settings of prediction and interpolation. Each that is left out takes its default. */
  setSmoothing(smoothing: Smoothing): void;
  /** Replaces the simulated network's conditions. `{}` makes it perfect again, as it is at first. */
  simulate(conditions: Conditions): void;

  /**
   * Leaves the host. The promise resolves when the last commands and the goodbye have got through or timed out, and the
   * client holds no socket, timer or memory. It may be called again, and from a listener.
   */
  close(): Promise<void>;
}

export type Connect = <T extends TableMap>(
  schema: Schema<T>,
  address: string | URL,
  options?: ConnectOptions<Init<T[NameOf<T, "hello">]["value"]>>,
) => Promise<Client<T>>;
