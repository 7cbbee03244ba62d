// Loads the WebAssembly module, once, when the first client connects.
import createRuntime from "./runtime.js";
import { ReplicateError } from "./errors.js";
import { type Module, wrap } from "./module.js";

/** What differs between a browser and Node. */
export interface Platform {
  compile(url: URL | string): Promise<WebAssembly.Module>;
  /** Gives a class to use in place of the global one. */
  webSocket?(): Promise<unknown>;
}

let loading: Promise<Module> | undefined;

export async function fetchAndCompile(url: URL | string): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the answer has status ${response.status}`);
  // Compiling while it downloads needs the right Content-Type, which a simple server may not send.
  if (response.headers.get("Content-Type") === "application/wasm") return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}

async function instantiate(platform: Platform, url: URL | string): Promise<Module> {
  const [compiled, WebSocket] = await Promise.all([platform.compile(url), platform.webSocket?.()]);
  return new Promise((resolve, reject) => {
    const instantiateWasm = (imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void => {
      WebAssembly.instantiate(compiled, imports).then(done).catch(reject);
    };
    createRuntime({ instantiateWasm, WebSocket }).then(wrap).then(resolve, reject);
  });
}

/** A failure is not remembered, so a later call tries again. */
export function loadModule(platform: Platform, wasmUrl?: URL | string): Promise<Module> {
  // Bundlers look for exactly this expression, and copy the file.
  const url = wasmUrl ?? new URL("./replicate_wasm.wasm", import.meta.url);
  loading ??= instantiate(platform, url).catch((cause: unknown) => {
    loading = undefined;
    const why = cause instanceof Error ? cause.message : String(cause);
    const message = `cannot load ${url} (${why}); serve that file, or name its place in the option wasmUrl`;
    throw new ReplicateError("system", message, { cause });
  });
  return loading;
}
