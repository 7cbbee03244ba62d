// Loads a generated schema into the module, and gives the client a way to read and write each of its tables.
import { enums } from "../enums.js";
import type { Pointer } from "../exports.js";
import type { Module } from "../module.js";
import type { Schema, TableTypes } from "../schema.js";
import { structs } from "../structs.js";
import { CodecBuilder, mismatch } from "./codecs.js";
import { fillWithDefaults, releaseContents, type Struct } from "./containers.js";
import { FORMAT, type GeneratedSchema } from "./definitions.js";
import { type Enumeration, integerOf } from "./layout.js";
import { Writer } from "./writer.js";

export class Table {
  /** Its name in the generated module. */
  readonly name: string;
  /** Its rep_type, unsigned. */
  readonly type: number;
  readonly kind: TableTypes["kind"];
  /** The names of its properties, in the order of the bits of a notice's `fields`. */
  readonly fields: string[];
  /** Whether any field is marked `notify`. */
  notifies = false;
  /** The table that `controlled_by` names. */
  input?: Table;
  readonly #module: Module;
  readonly #struct: Struct;
  readonly #refusal?: Enumeration;

  /** `info` is the table's rep_type_info. */
  constructor(module: Module, builder: CodecBuilder, name: string, fields: string[], info: Pointer) {
    const at = structs.rep_type_info;
    const word = (offset: number) => module.view.getUint32(info + offset, true);
    this.name = name;
    this.type = word(at.type);
    this.kind = enums.REP_KIND[word(at.kind)]!;
    this.fields = fields;
    this.#module = module;
    this.#struct = builder.struct(word(at.layout), name);
    this.#refusal = builder.enumeration(word(at.refusal));
  }

  /** Returns a copy of the struct at this address, which shares nothing with the module's memory. */
  read(pointer: Pointer): object {
    return this.#struct.codec.read(pointer) as object;
  }

  /**
   * Lends `use` a struct that holds the value, with defaults for whatever that leaves out. If the schema does not allow
   * the value, this throws a TypeError or a RangeError that names the field.
   */
  lend<Result>(value: unknown, use: (pointer: Pointer) => Result): Result {
    const { layout, codec } = this.#struct;
    const writer = new Writer(this.#module, this.name);
    const pointer = writer.allocate(layout.bytes);
    fillWithDefaults(this.#module, layout, pointer);
    try {
      if (value !== undefined) codec.write(pointer, value, writer);
      return use(pointer);
    } finally {
      releaseContents(this.#module, layout, pointer);
      writer.release();
    }
  }

  /** Replaces the object at this address. It throws as `lend` does, and the object then stays as it was. */
  write(pointer: Pointer, value: unknown): void {
    const { layout } = this.#struct;
    this.lend(value, (made) => {
      releaseContents(this.#module, layout, pointer);
      this.#module.bytes.copyWithin(pointer, made, made + layout.bytes);
      // The object has taken over what the temporary struct owned.
      fillWithDefaults(this.#module, layout, made);
    });
  }

  /** Converts the `refusal` of an outcome. The result is undefined if the table has no refusal enum. */
  refusal(code: bigint): unknown {
    if (!this.#refusal) return undefined;
    const { scalar, flags, members } = this.#refusal;
    const value = integerOf(scalar, code);
    return flags ? value : members.find((member) => member[1] === value)?.[0];
  }
}

export interface LoadedSchema {
  /** The rep_schema, which is never freed. */
  handle: Pointer;
  byName: Map<string, Table>;
  byType: Map<number, Table>;
  hello?: Table;
}

function loadBinary(module: Module, base64: string): Pointer {
  const binary = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
  return module.withBytes(binary.length, (data) =>
    module.withBytes(4, (result) => {
      module.bytes.set(binary, data);
      module.check(module._rep_schema_from_binary(data, binary.length, result));
      return module.view.getUint32(result, true);
    }),
  );
}

function isNotifying(module: Module, schema: Pointer, type: number, field: number): boolean {
  return module.withStruct(structs.rep_field_info, (info) => {
    module._rep_schema_field(schema, type, field, info);
    return module.view.getUint8(info + structs.rep_field_info.notify) !== 0;
  });
}

function describeTables(module: Module, handle: Pointer, { definitions }: GeneratedSchema): LoadedSchema {
  const builder = new CodecBuilder(module, definitions);
  const loaded: LoadedSchema = { handle, byName: new Map(), byType: new Map() };
  const inputs = new Map<Table, number>();
  for (const [name, definition] of Object.entries(definitions)) {
    if (!("table" in definition) || !definition.table) continue;
    const type = module.withText(definition.table, (text) => module._rep_schema_find_type(handle, text));
    module.withStruct(structs.rep_type_info, (info) => {
      if (!module._rep_schema_type(handle, type, info)) mismatch();
      const table = new Table(module, builder, name, Object.keys(definition.fields), info);
      table.notifies = table.fields.some((_, index) => isNotifying(module, handle, type, index));
      inputs.set(table, module.view.getUint32(info + structs.rep_type_info.input, true));
      loaded.byName.set(name, table);
      loaded.byType.set(table.type, table);
      if (table.kind === "hello") loaded.hello = table;
    });
  }
  for (const [table, input] of inputs) table.input = loaded.byType.get(input);
  builder.finish();
  return loaded;
}

const cache = new WeakMap<Module, Map<Schema, LoadedSchema>>();

/** Loads each schema once. Throws a TypeError for anything but the `schema` of a generated module. */
export function loadTables(module: Module, schema: Schema): LoadedSchema {
  if (schema?.format !== FORMAT) {
    throw new TypeError("The schema must be the `schema` of a module that this version's replicate-gen wrote");
  }
  const loaded = cache.get(module) ?? new Map<Schema, LoadedSchema>();
  cache.set(module, loaded);
  if (!loaded.has(schema)) {
    const generated = schema as GeneratedSchema;
    const handle = loadBinary(module, generated.binary);
    try {
      loaded.set(schema, describeTables(module, handle, generated));
    } catch (error) {
      module._rep_schema_free(handle);
      throw error;
    }
  }
  return loaded.get(schema)!;
}
