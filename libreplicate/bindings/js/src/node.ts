// The package's entry in Node, which reads the module from a file and takes its WebSocket from the package "ws".
import { readFile } from "node:fs/promises";
import type { Connect } from "./client.js";
import { connectOn } from "./connect.js";

export * from "./index.js";

/** readFile would take the text of a URL for a path. */
const toFile = (url: URL | string): URL | string => (String(url).startsWith("file:") ? new URL(url) : url);

export const connect: Connect = connectOn({
  compile: async (url) => WebAssembly.compile(new Uint8Array(await readFile(toFile(url)))),
  // Node's own WebSocket cannot be cut off, so a host that has fallen silent would keep the program from exiting.
  webSocket: async () => (await import("ws")).WebSocket,
});
