// The settings that a game gives a client. All spans of time are in milliseconds.

/** A bad network, simulated on top of the real one. It applies to each direction. */
export interface Conditions {
  /** The delay in each direction, which is half of what it adds to the round trip. */
  latency?: number;
  /** Each packet is delayed by a further random time of up to this much. */
  jitter?: number;
  /** The chance that a packet is lost, from 0 to 1. At 1 the link is cut, until this is lowered. */
  loss?: number;
  /** The chance that an unreliable packet arrives twice, from 0 to 1. */
  duplicates?: number;
  /** Bytes a second. Default: no limit. */
  bandwidth?: number;
}

/** How a client hides the network's delay. */
export interface Smoothing {
  /** If this is false, the client's own objects are shown like any other, and no step is replayed. */
  prediction?: boolean;
  /** If this is false, the latest state is shown, and notices fire as soon as they arrive. */
  interpolation?: boolean;
  /** A correction is eased in on the screen. After this long, about a third of it is still hidden. Default 100. */
  easeTime?: number;
  /** An object that would be drawn further than this from its corrected place jumps there. Default: no limit. */
  snapDistance?: number;
  /** Writes a line to the log for each correction, with the tick, the fields and both values. */
  logCorrections?: boolean;
}

export interface ConnectOptions<Hello = never> {
  /** A value of the schema's hello table. Default: that table's defaults. */
  hello?: Hello;
  /** The connect token that your backend gave this player. */
  token?: string;
  /** The server's public key, "x25519-public:" and 64 digits. The client leaves a server that has another. */
  serverKey?: string;
  /** If the host has a build id, this must be the same text. */
  buildId?: string;
  /** For a webtransport:// address: the SHA-256 of each certificate to accept, as 64 hexadecimal digits. */
  certificateHashes?: readonly string[];
  /** How long to wait for the host's first answer. Default 8,000. */
  connectTimeout?: number;
  /** The client gives up on a host that is silent for this long. Default 10,000. */
  timeout?: number;
  /** If the host has a grace period and is silent for this long, the client tries to resume. Default 3,000. */
  resumeAfter?: number;
  /** The most bytes in one message, or in one update of an object or group. Default 1 MiB. */
  maxSize?: number;
  /** The most replicas that a host may make this client hold. Default 262,144. */
  maxObjects?: number;
  /** Gives up the attempt, and makes `connect` reject with the signal's reason. It has no effect after that. */
  signal?: AbortSignal;
  /** Where replicate_wasm.wasm is, if it is not beside the package's scripts. Only the first connect loads it. */
  wasmUrl?: string | URL;
  /** Takes each line of the client's log. Default: the console. */
  log?: (level: "info" | "warning" | "error", line: string) => void;
}
