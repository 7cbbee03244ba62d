// The error with which a connection fails or ends.
import { enums } from "./enums.js";

/** Why something failed, or why a connection ended. */
export type ErrorCode = Exclude<(typeof enums.REP)[number], "ok">;

/** Why a client could not connect, or lost its connection. Its `message` is for a person to read. */
export class ReplicateError extends Error {
  override readonly name = "ReplicateError";
  readonly code: ErrorCode;
  /** If the game refused the hello, a value of the hello's refusal enum. */
  readonly reason: unknown;

  constructor(code: ErrorCode, message: string, options: { reason?: unknown; cause?: unknown } = {}) {
    super(message, options);
    this.code = code;
    this.reason = options.reason;
  }
}

/** Names a rep_code. A code that a newer host has added counts as that host closing the connection. */
export function codeName(code: number): ErrorCode {
  const name = enums.REP[code];
  return name === undefined || name === "ok" ? "host-closed" : name;
}
