// Checks what a game passes in. The C API treats a wrong argument as fatal, which would end every client in the page,
// so nothing reaches it unchecked.
import type { LoadedSchema, Table } from "./values/tables.js";

/** Throws unless `value` is allowed. `what` names it in the error. */
export type Check = (value: unknown, what: string) => void;

export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "a function";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

export function expect(allowed: (value: unknown) => boolean, expected: string): Check {
  return (value, what) => {
    if (!allowed(value)) throw new TypeError(`${what} must be ${expected}, not ${describe(value)}`);
  };
}

export const isString = expect((value) => typeof value === "string", "a string");
export const isBoolean = expect((value) => typeof value === "boolean", "true or false");
export const isFunction = expect((value) => typeof value === "function", "a function");
export const isId = expect((value) => typeof value === "bigint", "an id, which is a bigint");
const isNumber = expect((value) => typeof value === "number", "a number");
const isObject = expect((value) => typeof value === "object" && value !== null, "an object");

export function inRange(lowest: number, highest: number): Check {
  return (value, what) => {
    isNumber(value, what);
    if (!((value as number) >= lowest && (value as number) <= highest)) {
      throw new RangeError(`${what} must be from ${lowest} to ${highest}, not ${describe(value)}`);
    }
  };
}

/** Checks each option that is set, and that none is misspelt. Returns a copy, so that they cannot change afterwards. */
export function checkOptions<Options extends object>(
  options: Options,
  what: string,
  checks: Record<keyof Options, Check>,
): Options {
  isObject(options, what);
  const copy = { ...options };
  for (const [name, value] of Object.entries(copy)) {
    if (!Object.hasOwn(checks, name)) {
      throw new TypeError(`${what} have no ${describe(name)}; there are ${Object.keys(checks).join(", ")}`);
    }
    if (value !== undefined) checks[name as keyof Options](value, name);
  }
  return copy;
}

/** Finds a table by its name, among those of the given kinds. */
export function findTable(schema: LoadedSchema, name: unknown, ...kinds: Table["kind"][]): Table {
  const table = schema.byName.get(name as string);
  if (table && kinds.includes(table.kind)) return table;
  const names = [...schema.byName.values()].filter(({ kind }) => kinds.includes(kind)).map((each) => each.name);
  const known = names.join(", ") || "none";
  throw new TypeError(`the schema has no ${kinds.join(" or ")} called ${describe(name)}; it has ${known}`);
}
