// What a client tells the game: the notices that `on` listens for, and the outcomes of its messages.
import type { ReplicateError } from "./errors.js";
import type { Id } from "./schema.js";

/** One fixed step of the simulation, which the game is to run. */
export interface Step {
  /** The tick in which the host should consume this step's inputs. */
  readonly tick: number;
  /** The step's length in seconds. It is 0 while the host is paused. */
  readonly dt: number;
  /** True if the step is being run again, because the host corrected a prediction. */
  readonly replay: boolean;
}

/** The notices that concern the whole client, each with the arguments of its listener. */
export interface ClientNotices {
  /** A step is due. Set the inputs, and move the predicted objects. */
  step: [step: Step];
  /** The client holds every object in its space whose audience is everyone. It comes again after each travel. */
  ready: [];
  /** The host has moved this client. The objects of the old space have vanished, and the new one is loading. */
  traveled: [space: number];
  /** The link is down, and the client is trying to resume. "resumed" or "disconnected" follows. */
  interrupted: [error: ReplicateError];
  resumed: [];
  /** The last notice. After `close` its code is "left". */
  disconnected: [error: ReplicateError];
  /** A listener threw this, or an async one rejected with it. Without a listener for "error", it is uncaught. */
  error: [error: unknown];
}

/** "matched" and "unmatched" end a predicted spawn, with or without an object from the host to replace it. */
export type VanishCause = "destroyed" | "out-of-view" | "disconnected" | "matched" | "unmatched";

/** The notices about an object whose table is called `Name`. A listener gets the object, and then one of these. */
export interface ObjectNotices<Name extends string, Value> {
  /** The client has gained a replica. A new listener is also called at once for each that has appeared already. */
  appeared: { id: Id<Name> };
  /** Fields have changed. If the table marks some fields `notify`, only changes to those fire this. */
  changed: { id: Id<Name>; before: Value; fields: (keyof Value)[] };
  /** The client has lost a replica. If the cause is "matched", `successor` is the host's object. */
  vanished: { id: Id<Name>; cause: VanishCause; successor: Id<Name> | undefined };
  /** The host's state in `tick` differs from the prediction in these fields. The steps since then are replayed. */
  corrected: { id: Id<Name>; tick: number; predicted: Value; fields: (keyof Value)[] };
  /** `target`, which this object refers to, has appeared or vanished. */
  rebound: { id: Id<Name>; target: Id; present: boolean };
}

/**
 * How a request or command ended.
 *
 * - "unknown": no answer came, so the host may or may not have run it.
 * - "paused": the host was paused, and refused it without showing it to the game.
 * - "unanswered": the host refused it, because the game gave no verdict in time.
 * - "invalid": it was never sent, because it is too large or the schema does not allow it.
 */
export type Outcome<Reason = unknown> =
  | { readonly status: "accepted"; readonly reason?: undefined }
  | { readonly status: "refused"; readonly reason: Reason }
  | { readonly status: "unknown" | "paused" | "unanswered" | "invalid"; readonly reason?: undefined };
