// The codecs of what lies inside its owner's struct: structs, tables, arrays, optional values and unions.
import type { Module } from "../module.js";
import type { Codec, Writer } from "./writer.js";

type Properties = Record<string, unknown>;

function checkObject(value: unknown, names: object, writer: Writer): Properties {
  const container = Array.isArray(value) || value instanceof Map || ArrayBuffer.isView(value);
  if (typeof value !== "object" || value === null || container) return writer.expected(TypeError, "an object", value);
  // A misspelt name would leave its field at the default. But an engine's own class, such as a vector, may have more.
  if ((Object.getPrototypeOf(value) ?? Object.prototype) === Object.prototype) {
    for (const name in value) {
      if (Object.hasOwn(names, name)) continue;
      writer.fail(TypeError, `has no field ${JSON.stringify(name)}; it has ${Object.keys(names).join(", ") || "none"}`);
    }
  }
  return value as Properties;
}

export function checkArray(value: unknown, writer: Writer): ArrayLike<unknown> {
  const typed = ArrayBuffer.isView(value) && !(value instanceof DataView);
  return typed || Array.isArray(value) ? (value as ArrayLike<unknown>) : writer.expected(TypeError, "an array", value);
}

export function recordCodec(names: string[], fields: Codec[]): Codec {
  // Copying an object that has every property is quicker than adding them one by one.
  const blank: Properties = Object.fromEntries(names.map((name) => [name, null]));
  return {
    read(base) {
      const record = { ...blank };
      for (let i = 0; i < names.length; ++i) record[names[i]!] = fields[i]!.read(base);
      return record;
    },
    write(base, value, writer) {
      const record = checkObject(value, blank, writer);
      names.forEach((name, i) => {
        const field = record[name];
        if (field !== undefined) writer.enter(name, fields[i]!, base, field);
      });
    },
  };
}

export function arrayCodec(elements: Codec[]): Codec {
  return {
    read: (base) => elements.map((element) => element.read(base)),
    write(base, value, writer) {
      const array = checkArray(value, writer);
      if (array.length !== elements.length) {
        writer.fail(RangeError, `must have ${elements.length} elements, but has ${array.length}`);
      }
      elements.forEach((element, i) => writer.enter(i, element, base, array[i]));
    },
  };
}

/** `selector` is the offset of the bool that says whether the value is there. */
export function optionalCodec(module: Module, inner: Codec, selector: number): Codec {
  return {
    // Only a reference can be there and yet be null. As 0n it is written back as it was.
    read: (base) => (module.view.getUint8(base + selector) ? (inner.read(base) ?? 0n) : null),
    write(base, value, writer) {
      if (value === null) return;
      module.view.setUint8(base + selector, 1);
      inner.write(base, value, writer);
    },
  };
}

const MEMBER = { type: null, value: null };

/** `selector` is the offset of the byte that says which member is there, counting from 1. */
export function unionCodec(module: Module, names: string[], members: Codec[], selector: number): Codec {
  return {
    read(base) {
      const index = module.view.getUint8(base + selector) - 1;
      return index < 0 ? null : { type: names[index], value: members[index]!.read(base) };
    },
    write(base, given, writer) {
      if (given === null) return;
      const { type, value } = checkObject(given, MEMBER, writer);
      const index = names.indexOf(type as string);
      if (index < 0) writer.fail(TypeError, `must have a type that is one of: ${names.join(", ")}`);
      module.view.setUint8(base + selector, index + 1);
      if (value !== undefined) writer.enter("value", members[index]!, base, value);
    },
  };
}
