// A copy of what the library says about the memory of a table or an element. c/schema.h describes the members.
import type { Pointer } from "../exports.js";
import type { Module } from "../module.js";
import { structs } from "../structs.js";

// These two are rep_scalar and rep_coding.
export const enum Scalar { Bool, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64 }

export const enum Coding {
  Integer, Exact, Quantised, Angle, Quaternion, Reference, String, Vector, DynamicString, Collection,
}

/** An integer as a game sees it, which is a bigint if it has 64 bits. */
export type Integer = number | bigint;

export interface Variable {
  coding: Coding;
  scalar: Scalar;
  offset: number;
  bytes: number;
  lowest: Integer;
  highest: Integer;
  maxLength: number;
  enumeration: Pointer;
  element: Pointer;
  key: number;
  borrowed: boolean;
  boxed: boolean;
}

export interface Layout {
  handle: Pointer;
  bytes: number;
  defaults: Pointer;
  variables: Variable[];
  /** The variables that point to memory which must be freed. */
  owning: Variable[];
}

export interface Enumeration {
  name: string;
  scalar: Scalar;
  flags: boolean;
  members: [name: string, value: Integer][];
}

/** Converts an int64_t that stands for a value of this type. */
export function integerOf(scalar: Scalar, value: bigint): Integer {
  return scalar === Scalar.U64 ? BigInt.asUintN(64, value) : scalar === Scalar.I64 ? value : Number(value);
}

function describeVariable(module: Module, layout: Pointer, index: number): Variable {
  const at = structs.rep_variable_info;
  return module.withStruct(at, (info) => {
    module._rep_layout_variable(layout, index, info);
    const { view } = module;
    const word = (offset: number) => view.getInt32(info + offset, true);
    const scalar = word(at.scalar);
    return {
      coding: word(at.coding),
      scalar,
      offset: word(at.offset),
      bytes: word(at.bytes),
      lowest: integerOf(scalar, view.getBigInt64(info + at.lowest, true)),
      highest: integerOf(scalar, view.getBigInt64(info + at.highest, true)),
      maxLength: word(at.max_length),
      enumeration: word(at.enumeration),
      element: word(at.element),
      key: word(at.key),
      borrowed: view.getUint8(info + at.borrowed) !== 0,
      boxed: view.getUint8(info + at.boxed) !== 0,
    };
  });
}

export function describeLayout(module: Module, handle: Pointer): Layout {
  const at = structs.rep_layout_info;
  return module.withStruct(at, (info) => {
    module._rep_layout_describe(handle, info);
    const word = (offset: number) => module.view.getUint32(info + offset, true);
    const variables = Array.from({ length: word(at.variable_count) }, (_, i) => describeVariable(module, handle, i));
    const owning = variables.filter((variable) => variable.coding >= Coding.Vector && !variable.borrowed);
    return { handle, bytes: word(at.bytes), defaults: word(at.defaults), variables, owning };
  });
}

export function describeEnum(module: Module, handle: Pointer): Enumeration {
  const at = structs.rep_enum_info;
  return module.withStruct(at, (info) => {
    module._rep_enum_describe(handle, info);
    const word = (offset: number) => module.view.getUint32(info + offset, true);
    const scalar = word(at.scalar);
    const members = module.withBytes(8, (value) =>
      Array.from({ length: word(at.member_count) }, (_, i): [string, Integer] => [
        module.cString(module._rep_enum_member(handle, i, value)),
        integerOf(scalar, module.view.getBigInt64(value, true)),
      ]),
    );
    return { name: module.cString(word(at.name)), scalar, flags: module.view.getUint8(info + at.flags) !== 0, members };
  });
}
