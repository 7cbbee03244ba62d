// The package's entry in Node, which reads the module from a file and has no WebSocket of its own before version 22.
import { readFile } from "node:fs/promises";
import type { Connect } from "./client.js";
import { connectOn } from "./connect.js";

export * from "./index.js";

export const connect: Connect = connectOn({
  compile: async (url) => WebAssembly.compile(new Uint8Array(await readFile(url))),
  webSocket: async () => globalThis.WebSocket ?? (await import("ws")).WebSocket,
});
