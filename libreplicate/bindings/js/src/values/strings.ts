// The codec of strings. One lies inside its struct, or is a message's rep_text, or is a pointer to a rep_string.
import type { Pointer } from "../exports.js";
import type { Module } from "../module.js";
import { structs } from "../structs.js";
import { Coding, type Variable } from "./layout.js";
import type { Codec, Writer } from "./writer.js";

const encoder = new TextEncoder();
// A string with a `max_length` starts with its size, in this many bytes.
const SIZE_BYTES = 4;

function encode({ maxLength }: Variable, value: unknown, writer: Writer): Uint8Array {
  if (typeof value !== "string") return writer.expected(TypeError, "a string", value);
  // No character takes fewer bytes in UTF-8 than units in UTF-16, so the rest cannot matter.
  const utf8 = encoder.encode(value.slice(0, maxLength + 1));
  return utf8.length <= maxLength ? utf8 : writer.expected(RangeError, `at most ${maxLength} bytes of UTF-8`, value);
}

/** Checks a string for the variable, and copies it to memory that lasts as long as the writer. */
export function lendString(module: Module, variable: Variable, value: unknown, writer: Writer): [Pointer, number] {
  const utf8 = encode(variable, value, writer);
  const data = writer.allocate(utf8.length);
  module.bytes.set(utf8, data);
  return [data, utf8.length];
}

/** Fills a rep_text, or a rep_list, which has the same members. */
export function storeSpan({ view }: Module, at: Pointer, data: Pointer, size: number): void {
  view.setUint32(at + structs.rep_text.data, data, true);
  view.setUint32(at + structs.rep_text.size, size, true);
}

export function stringCodec(module: Module, variable: Variable): Codec {
  const { offset } = variable;
  if (variable.borrowed) {
    return {
      read: (base) => module.repText(base + offset),
      write: (base, value, writer) => storeSpan(module, base + offset, ...lendString(module, variable, value, writer)),
    };
  }
  if (variable.coding === Coding.DynamicString) {
    return {
      read(base) {
        const string = module.view.getUint32(base + offset, true);
        return string ? module.repText(string) : "";
      },
      write(base, value, writer) {
        const text = writer.allocate(structs.rep_text.sizeof);
        storeSpan(module, text, ...lendString(module, variable, value, writer));
        module._rep_string_assign(base + offset, text);
      },
    };
  }
  return {
    read: (base) => module.text(base + offset + SIZE_BYTES, module.view.getUint32(base + offset, true)),
    write(base, value, writer) {
      const utf8 = encode(variable, value, writer);
      const at = base + offset;
      module.bytes.fill(0, at, at + variable.bytes).set(utf8, at + SIZE_BYTES);
      module.view.setUint32(at, utf8.length, true);
    },
  };
}
