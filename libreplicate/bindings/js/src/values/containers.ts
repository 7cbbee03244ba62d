// The codecs of what has its elements outside its owner's struct: vectors, lists, maps and boxed tables.
import type { Pointer } from "../exports.js";
import type { Module } from "../module.js";
import { structs } from "../structs.js";
import { checkArray } from "./compounds.js";
import { Coding, type Layout, type Variable } from "./layout.js";
import { lendString, storeSpan } from "./strings.js";
import type { Codec, Writer } from "./writer.js";

/** A whole table or element. */
export interface Struct {
  layout: Layout;
  codec: Codec;
}

// The library's limit on collections that lie one inside another. It also stops a value that holds itself.
const MOST_DEPTH = 32;
// About what the library needs for an entry of a collection, besides its struct.
const ENTRY_BYTES = 64;

export function fillWithDefaults({ bytes }: Module, layout: Layout, at: Pointer): void {
  bytes.copyWithin(at, layout.defaults, layout.defaults + layout.bytes);
}

/** Frees the strings, vectors and collections that a struct owns. */
export function releaseContents(module: Module, layout: Layout, base: Pointer): void {
  for (const { coding, offset } of layout.owning) {
    if (coding === Coding.Vector) module._rep_vector_free(base + offset);
    else if (coding === Coding.Collection) module._rep_collection_assign(base + offset, 0);
    else module.withBytes(structs.rep_text.sizeof, (empty) => module._rep_string_assign(base + offset, empty));
  }
}

function checkLength({ maxLength }: Variable, length: number, writer: Writer): number {
  if (length > maxLength) writer.fail(RangeError, `must have at most ${maxLength} elements, but has ${length}`);
  return length;
}

/** Runs `fill`, which adds `count` entries to a collection. */
function addEntries(variable: Variable, entry: Struct, count: number, writer: Writer, fill: () => void): void {
  if (checkLength(variable, count, writer) === 0) return;
  if (++writer.depth > MOST_DEPTH) writer.fail(RangeError, `is nested more than ${MOST_DEPTH} levels deep`);
  writer.reserve(count * (entry.layout.bytes + ENTRY_BYTES));
  fill();
  --writer.depth;
}

export function vectorCodec(module: Module, variable: Variable, element: Struct): Codec {
  const { offset, borrowed } = variable;
  const stride = element.layout.bytes;
  return {
    read(base) {
      const { view } = module;
      const vector = borrowed ? base + offset : view.getUint32(base + offset, true);
      const values: unknown[] = [];
      if (!vector) return values;
      const data = view.getUint32(vector + structs.rep_vector.data, true);
      const size = view.getUint32(vector + structs.rep_vector.size, true);
      for (let i = 0; i < size; ++i) values.push(element.codec.read(data + i * stride));
      return values;
    },
    write(base, value, writer) {
      const array = checkArray(value, writer);
      const size = checkLength(variable, array.length, writer);
      if (size === 0) return;
      let data: Pointer;
      if (borrowed) {
        data = writer.allocate(size * stride);
        storeSpan(module, base + offset, data, size);
      } else {
        writer.reserve(size * stride);
        module._rep_vector_resize(base + offset, stride, size);
        data = module._rep_vector_edit(base + offset, 0, size);
      }
      for (let i = 0; i < size; ++i) {
        fillWithDefaults(module, element.layout, data + i * stride);
        writer.enter(i, element.codec, data + i * stride, array[i]);
      }
    },
  };
}

/** Calls `read` with the address of each entry of the collection whose field is at this address. */
function readEntries<Value>(module: Module, field: Pointer, read: (entry: Pointer) => Value): Value[] {
  const collection = module.view.getUint32(field, true);
  const size = collection && module._rep_collection_size(collection);
  const values: Value[] = [];
  for (let i = 0; i < size; ++i) values.push(read(module._rep_collection_at(collection, i)));
  return values;
}

export function listCodec(module: Module, variable: Variable, entry: Struct): Codec {
  const { offset } = variable;
  return {
    read: (base) => readEntries(module, base + offset, entry.codec.read),
    write(base, value, writer) {
      const array = checkArray(value, writer);
      const { length } = array;
      addEntries(variable, entry, length, writer, () => {
        for (let i = 0; i < length; ++i) {
          writer.enter(i, entry.codec, module._rep_collection_insert(base + offset, entry.layout.handle, i), array[i]);
        }
      });
    },
  };
}

/** An empty box is null, unless it is a union's member. There the library takes it for the table's defaults. */
export function boxCodec(module: Module, variable: Variable, entry: Struct, isMember: boolean): Codec {
  const { offset } = variable;
  const empty = () => (isMember ? entry.codec.read(entry.layout.defaults) : null);
  return {
    read: (base) => readEntries(module, base + offset, entry.codec.read)[0] ?? empty(),
    write(base, value, writer) {
      addEntries(variable, entry, value === null && !isMember ? 0 : 1, writer, () => {
        entry.codec.write(module._rep_collection_insert(base + offset, entry.layout.handle, 0), value, writer);
      });
    },
  };
}

/** `keyCodec` is that of the key's field in an entry. */
export function mapCodec(module: Module, variable: Variable, entry: Struct, keyCodec: Codec): Codec {
  const { offset } = variable;
  const keyField = entry.layout.variables[variable.key]!;

  function lendKey(key: unknown, writer: Writer): [Pointer, number] {
    if (keyField.coding >= Coding.String) return lendString(module, keyField, key, writer);
    const data = writer.allocate(keyField.bytes);
    keyCodec.write(data - keyField.offset, key, writer);
    return [data, keyField.bytes];
  }

  const pair = {
    write(field: Pointer, [key, value]: [unknown, unknown], writer: Writer) {
      const size = () => module._rep_collection_size(module.view.getUint32(field, true));
      const before = size();
      const at = module._rep_collection_emplace(field, entry.layout.handle, ...lendKey(key, writer));
      if (size() === before) writer.fail(RangeError, "is the same key as another, once it is stored");
      entry.codec.write(at, value, writer);
    },
  };

  return {
    read: (base) => new Map(readEntries(module, base + offset, (at) => [keyCodec.read(at), entry.codec.read(at)])),
    write(base, value, writer) {
      if (!(value instanceof Map)) return writer.expected(TypeError, "a Map", value);
      addEntries(variable, entry, value.size, writer, () => {
        for (const each of value) writer.enter([each[0]], pair, base + offset, each);
      });
    },
  };
}
