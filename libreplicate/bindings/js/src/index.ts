// The package's entry: everything that a game may import.
import type { Connect } from "./client.js";
import { connectOn } from "./connect.js";
import { fetchAndCompile } from "./loader.js";

export type { Client, NameOf, Stats, Timeline } from "./client.js";
export { type ErrorCode, ReplicateError } from "./errors.js";
export type { ClientNotices, ObjectNotices, Outcome, Step, VanishCause } from "./notices.js";
export type { Conditions, ConnectOptions, Smoothing } from "./options.js";
export type { Id, Init, Member, Schema, TableMap, TableTypes } from "./schema.js";

/**
 * Connects to the host at `address`, and resolves when the host has let the client in. Listeners that are added right
 * after that miss nothing.
 *
 * The address is "https://HOST:PORT" or "http://HOST:PORT", which tries WebTransport and falls back to WebSocket. To
 * use only one of them, begin it with webtransport, wss or ws.
 *
 * Rejects with a ReplicateError if it cannot join, and with a TypeError or RangeError for a wrong argument.
 */
export const connect: Connect = /* @__PURE__ */ connectOn({ compile: fetchAndCompile });
