// Builds the codec of each table when a schema is loaded, by matching its generated definition with its layout.
//
// The library lists a struct as flat variables. In order of offset they are the fields in order, at every depth, and a
// selector follows all that it selects. So one walk through a definition takes each variable in turn.
import type { Pointer } from "../exports.js";
import type { Module } from "../module.js";
import { arrayCodec, optionalCodec, recordCodec, unionCodec } from "./compounds.js";
import { boxCodec, listCodec, mapCodec, type Struct, vectorCodec } from "./containers.js";
import type { Definition, Shape } from "./definitions.js";
import { Coding, describeEnum, describeLayout, type Enumeration, type Layout, type Variable } from "./layout.js";
import { scalarCodec } from "./scalars.js";
import { stringCodec } from "./strings.js";
import type { Codec } from "./writer.js";

export function mismatch(): never {
  throw new TypeError("The generated module does not match its schema. Run replicate-gen again.");
}

/** Lists variables from the last in memory to the first. A quaternion counts as its four floats. */
function stackOf(layout: Layout): Variable[] {
  const floats = (turn: Variable) => [0, 4, 8, 12].map((at) => ({ ...turn, offset: turn.offset + at, bytes: 4 }));
  const variables = layout.variables.flatMap((each) => (each.coding === Coding.Quaternion ? floats(each) : each));
  return variables.sort((a, b) => b.offset - a.offset);
}

export class CodecBuilder {
  readonly #module: Module;
  readonly #definitions: Record<string, Definition>;
  readonly #structs = new Map<Pointer, Struct & { shape: Shape }>();
  readonly #enums = new Map<Pointer, Enumeration>();

  constructor(module: Module, definitions: Record<string, Definition>) {
    this.#module = module;
    this.#definitions = definitions;
  }

  /** The result gets its codec only in `finish`, because tables may hold each other. */
  struct(handle: Pointer, shape: Shape): Struct {
    if (!this.#structs.has(handle)) {
      const codec = { read: mismatch, write: mismatch };
      this.#structs.set(handle, { layout: describeLayout(this.#module, handle), codec, shape });
    }
    return this.#structs.get(handle)!;
  }

  enumeration(handle: Pointer): Enumeration | undefined {
    if (handle && !this.#enums.has(handle)) this.#enums.set(handle, describeEnum(this.#module, handle));
    return this.#enums.get(handle);
  }

  finish(): void {
    // The loop also visits the structs that it adds.
    for (const struct of this.#structs.values()) {
      const rest = stackOf(struct.layout);
      struct.codec = this.#codec(struct.shape, struct.layout, rest);
      if (rest.length > 0) mismatch();
    }
  }

  /** Takes the shape's variables off `rest`. */
  #codec(shape: Shape, layout: Layout, rest: Variable[], isMember = false): Codec {
    const module = this.#module;
    const next = () => rest.pop() ?? mismatch();
    const inner = (part: Shape) => this.#codec(part, layout, rest);
    if (shape === null) return this.#leaf(next(), layout);
    if (typeof shape === "string") {
      const definition = this.#definitions[shape] ?? mismatch();
      if ("fields" in definition) {
        return recordCodec(Object.keys(definition.fields), Object.values(definition.fields).map(inner));
      }
      const names = definition.members.map(([name]) => name);
      const members = definition.members.map(([, member]) => this.#codec(member, layout, rest, true));
      return unionCodec(module, names, members, next().offset);
    }
    if ("optional" in shape) return optionalCodec(module, inner(shape.optional), next().offset);
    if ("array" in shape) return arrayCodec(Array.from({ length: shape.length }, () => inner(shape.array)));
    return this.#container(next(), shape.elements, isMember);
  }

  #leaf(variable: Variable, layout: Layout): Codec {
    if (variable.element) mismatch();
    if (variable.coding >= Coding.String) return stringCodec(this.#module, variable);
    return scalarCodec(this.#module, variable, layout.defaults, this.enumeration(variable.enumeration));
  }

  #container(variable: Variable, elements: Shape, isMember: boolean): Codec {
    const element = this.struct(variable.element || mismatch(), elements);
    const key = element.layout.variables[variable.key];
    if (key) return mapCodec(this.#module, variable, element, this.#leaf(key, element.layout));
    if (variable.boxed) return boxCodec(this.#module, variable, element, isMember);
    return (variable.coding === Coding.Vector ? vectorCodec : listCodec)(this.#module, variable, element);
  }
}
