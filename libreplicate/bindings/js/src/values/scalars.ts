// The codecs of booleans, numbers, enums, flags and references.
import type { Pointer } from "../exports.js";
import type { Module } from "../module.js";
import { Coding, type Enumeration, type Integer, Scalar, type Variable } from "./layout.js";
import type { Codec, Writer } from "./writer.js";

function load(view: DataView, scalar: Scalar, at: Pointer): Integer {
  switch (scalar) {
    case Scalar.F32: return view.getFloat32(at, true);
    case Scalar.F64: return view.getFloat64(at, true);
    case Scalar.I8: return view.getInt8(at);
    case Scalar.I16: return view.getInt16(at, true);
    case Scalar.U16: return view.getUint16(at, true);
    case Scalar.I32: return view.getInt32(at, true);
    case Scalar.U32: return view.getUint32(at, true);
    case Scalar.I64: return view.getBigInt64(at, true);
    case Scalar.U64: return view.getBigUint64(at, true);
    default: return view.getUint8(at);
  }
}

function store(view: DataView, { scalar, bytes, offset }: Variable, base: Pointer, value: Integer): void {
  const at = base + offset;
  if (typeof value === "bigint") view.setBigInt64(at, value, true);
  else if (scalar === Scalar.F32) view.setFloat32(at, value, true);
  else if (scalar === Scalar.F64) view.setFloat64(at, value, true);
  else if (bytes === 4) view.setInt32(at, value, true);
  else if (bytes === 2) view.setInt16(at, value, true);
  else view.setInt8(at, value);
}

function checkInteger({ bytes }: Variable, value: unknown, writer: Writer): Integer {
  const type = bytes === 8 ? "bigint" : "number";
  if (typeof value !== type) writer.expected(TypeError, `a ${type}`, value);
  if (type === "number" && !Number.isInteger(value)) writer.expected(RangeError, "an integer", value);
  return value as Integer;
}

/** How a game's value differs from the number in memory. */
interface Conversion {
  from?(stored: Integer): unknown;
  to(value: unknown, writer: Writer): Integer;
}

const BOOLEAN: Conversion = {
  from: (stored) => stored !== 0,
  to: (value, writer) => (typeof value === "boolean" ? +value : writer.expected(TypeError, "a boolean", value)),
};

const REFERENCE: Conversion = {
  from: (stored) => stored || null,
  to(value, writer) {
    if (value === null) return 0n;
    if (typeof value !== "bigint") return writer.expected(TypeError, "an id or null", value);
    return value === BigInt.asUintN(64, value) ? value : writer.expected(RangeError, "an id or null", value);
  },
};

// A float outside its range is not an error, because the library clamps it as it does on the host.
function float(scalar: Scalar, initial: number): Conversion {
  const wanted = scalar === Scalar.F32 ? "a finite 32-bit float" : "finite";
  return {
    to(value, writer) {
      if (typeof value !== "number") return writer.expected(TypeError, "a number", value);
      const stored = scalar === Scalar.F32 ? Math.fround(value) : value;
      const allowed = Number.isNaN(stored) ? Number.isNaN(initial) : isFinite(stored) || !isFinite(initial);
      return allowed ? stored : writer.expected(RangeError, wanted, value);
    },
  };
}

function integer(variable: Variable): Conversion {
  const { lowest, highest } = variable;
  return {
    to(value, writer) {
      const given = checkInteger(variable, value, writer);
      if (given < lowest || given > highest) writer.expected(RangeError, `from ${lowest} to ${highest}`, value);
      return given;
    },
  };
}

function flags(variable: Variable, { name, members }: Enumeration): Conversion {
  const all = members.reduce((bits, [, bit]) => bits | BigInt(bit), 0n);
  return {
    to(value, writer) {
      const given = checkInteger(variable, value, writer);
      // JavaScript's `|` gives a negative number if bit 31 is set.
      const bits = variable.scalar === Scalar.U32 && given === (Number(given) | 0) ? given >>> 0 : given;
      return BigInt(bits) & ~all ? writer.expected(RangeError, `flags of ${name}`, value) : bits;
    },
  };
}

function named({ name, members }: Enumeration): Conversion {
  const values = new Map<unknown, Integer>(members);
  const names = new Map(members.map(([member, value]) => [value, member]));
  const wanted = `a member of ${name}, such as "${members[0]?.[0]}"`;
  return {
    from: (stored) => names.get(stored),
    to: (value, writer) =>
      values.get(value) ?? writer.expected(typeof value === "string" ? RangeError : TypeError, wanted, value),
  };
}

function conversionOf(variable: Variable, initial: Integer, enumeration?: Enumeration): Conversion {
  if (enumeration) return enumeration.flags ? flags(variable, enumeration) : named(enumeration);
  if (variable.coding === Coding.Reference) return REFERENCE;
  if (variable.scalar >= Scalar.F32) return float(variable.scalar, Number(initial));
  return variable.scalar === Scalar.Bool ? BOOLEAN : integer(variable);
}

/** `defaults` is the default value of the variable's table or element. */
export function scalarCodec(module: Module, variable: Variable, defaults: Pointer, enumeration?: Enumeration): Codec {
  const { scalar, offset } = variable;
  const { from, to } = conversionOf(variable, load(module.view, scalar, defaults + offset), enumeration);
  const read = (base: Pointer) => load(module.view, scalar, base + offset);
  return {
    read: from ? (base) => from(read(base)) : read,
    write: (base, value, writer) => store(module.view, variable, base, to(value, writer)),
  };
}
