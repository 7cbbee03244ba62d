// The state of one value that is being written into the module's memory: the field in progress, for errors, and the
// memory that the value has taken.
import type { Pointer } from "../exports.js";
import type { Module } from "../module.js";

/** Converts one part of a struct to JavaScript and back. `base` is the address of the table or element that has it. */
export interface Codec {
  read(base: Pointer): unknown;
  /** The part must still hold its default. It stays safe to free if this throws. */
  write(base: Pointer, value: unknown, writer: Writer): void;
}

// The library aborts when it runs out of memory, and arrays that share their elements can describe any amount.
const MOST_BYTES = 64 << 20;

function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}...` : value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "an array" : value instanceof Map ? "a Map" : "an object";
}

export class Writer {
  /** How many lists, maps and boxed tables lie around the field in progress. */
  depth = 0;
  readonly #module: Module;
  readonly #table: string;
  /** A string is a property, a number is an index, and an array holds a key. */
  readonly #path: unknown[] = [];
  readonly #allocations: Pointer[] = [];
  #bytes = 0;

  constructor(module: Module, table: string) {
    this.#module = module;
    this.#table = table;
  }

  /** Writes the property, element or entry that `step` names. */
  enter(step: unknown, codec: Pick<Codec, "write">, base: Pointer, value: unknown): void {
    this.#path.push(step);
    codec.write(base, value, this);
    this.#path.pop();
  }

  fail(type: new (message: string) => Error, problem: string): never {
    const steps = this.#path.map((step) =>
      typeof step === "string" ? `.${step}` : `[${describe(Array.isArray(step) ? step[0] : step)}]`,
    );
    throw new type(`${this.#table}${steps.join("")} ${problem}`);
  }

  expected(type: new (message: string) => Error, wanted: string, value: unknown): never {
    this.fail(type, `must be ${wanted}, but is ${describe(value)}`);
  }

  /** Call this before taking memory for the value. */
  reserve(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes > MOST_BYTES) this.fail(RangeError, "makes the value larger than 64 MiB");
  }

  /** Returns zeroed memory, which lasts until `release`. */
  allocate(bytes: number): Pointer {
    this.reserve(bytes);
    const pointer = this.#module.allocate(bytes);
    this.#allocations.push(pointer);
    return pointer;
  }

  release(): void {
    for (const pointer of this.#allocations) this.#module._free(pointer);
  }
}
