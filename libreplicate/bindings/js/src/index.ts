// The package's entry: everything that a game may import.
export type { Client, NameOf, Stats, Timeline } from "./client.js";
export { type ErrorCode, ReplicateError } from "./errors.js";
export type { ClientNotices, ObjectNotices, Outcome, Step, VanishCause } from "./notices.js";
export type { Conditions, ConnectOptions, Smoothing } from "./options.js";
export type { Id, Init, Member, Schema, TableMap, TableTypes } from "./schema.js";
