// The type of the JavaScript that Emscripten generates beside the module. build.js puts that file in this one's place.
import type { Runtime } from "./module.js";

export default function createRuntime(options: {
  instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
  WebSocket?: unknown;
}): Promise<Runtime>;
