// The WebAssembly module as the rest of the package sees it: the C API's functions, and safe access to their memory.
// One instance serves every client.
import { codeName, ReplicateError } from "./errors.js";
import type { Exports, Pointer } from "./exports.js";
import { structs } from "./structs.js";

/** What Emscripten's generated code gives. */
export interface Runtime extends Exports {
  readonly HEAPU8: Uint8Array;
  addFunction(callback: (...args: number[]) => void, signature: string): Pointer;
}

export type Module = Exports & Memory;

const encoder = new TextEncoder();
// A text may begin with U+FEFF, which must then be kept.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

class Memory {
  readonly #runtime: Runtime;
  #bytes: Uint8Array;
  #view: DataView;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    this.#bytes = runtime.HEAPU8;
    this.#view = new DataView(this.#bytes.buffer);
  }

  /** Any call into the module may grow its memory, which empties earlier views. So get this again after each. */
  get bytes(): Uint8Array {
    return this.#runtime.HEAPU8;
  }

  /** Like `bytes`, this lasts only until the next call into the module. */
  get view(): DataView {
    if (this.#bytes !== this.#runtime.HEAPU8) {
      this.#bytes = this.#runtime.HEAPU8;
      this.#view = new DataView(this.#bytes.buffer);
    }
    return this.#view;
  }

  /** Returns a pointer through which C can call the function. It lasts as long as the module. */
  addFunction(callback: (...args: number[]) => void, signature: string): Pointer {
    return this.#runtime.addFunction(callback, signature);
  }

  /** Returns zeroed memory, which the caller frees. */
  allocate(size: number): Pointer {
    const pointer = this.#runtime._malloc(Math.max(size, 1));
    if (!pointer) throw new RangeError("Replicate's module is out of memory");
    this.bytes.fill(0, pointer, pointer + size);
    return pointer;
  }

  /** Lends zeroed memory to `use`. */
  withBytes<Result>(size: number, use: (pointer: Pointer) => Result): Result {
    const pointer = this.allocate(size);
    try {
      return use(pointer);
    } finally {
      this.#runtime._free(pointer);
    }
  }

  /** Lends a zeroed struct of the kind that begins with its own size. */
  withStruct<Result>(struct: { sizeof: number }, use: (pointer: Pointer) => Result): Result {
    return this.withBytes(struct.sizeof, (pointer) => {
      this.view.setUint32(pointer, struct.sizeof, true);
      return use(pointer);
    });
  }

  /** Lends a string as UTF-8, both as a rep_text and as a C string. */
  withText<Result>(text: string, use: (repText: Pointer, cString: Pointer) => Result): Result {
    const { sizeof, data, size } = structs.rep_text;
    const utf8 = encoder.encode(text);
    return this.withBytes(sizeof + utf8.length + 1, (pointer) => {
      this.bytes.set(utf8, pointer + sizeof);
      this.view.setUint32(pointer + data, pointer + sizeof, true);
      this.view.setUint32(pointer + size, utf8.length, true);
      return use(pointer, pointer + sizeof);
    });
  }

  text(pointer: Pointer, size: number): string {
    return decoder.decode(this.bytes.subarray(pointer, pointer + size));
  }

  cString(pointer: Pointer): string {
    return this.text(pointer, this.bytes.indexOf(0, pointer) - pointer);
  }

  /** Reads the rep_text at this address. */
  repText(pointer: Pointer): string {
    const { data, size } = structs.rep_text;
    return this.text(this.view.getUint32(pointer + data, true), this.view.getUint32(pointer + size, true));
  }

  /** Frees a rep_error and throws it. Does nothing for null. */
  check(error: Pointer): void {
    if (!error) return;
    const runtime = this.#runtime;
    const [code, message] = [runtime._rep_error_code(error), this.cString(runtime._rep_error_message(error))];
    runtime._rep_error_free(error);
    throw new ReplicateError(codeName(code), message);
  }
}

export function wrap(runtime: Runtime): Module {
  const functions = Object.entries(runtime).filter(([name]) => name.startsWith("_"));
  return Object.assign(new Memory(runtime), Object.fromEntries(functions) as unknown as Exports);
}
