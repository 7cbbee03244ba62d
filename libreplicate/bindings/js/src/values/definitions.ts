// What a generated module says about its schema. It gives only how values nest and what their properties are called.
// Offsets and limits depend on the machine, so they come from the library, through layout.ts.

/** The version of this description. Modules that were generated earlier must keep working if it changes. */
export const FORMAT = 1;

/** The declared type of a field. Null is a scalar or a string, and a string is the name of a definition. */
export type Shape =
  | null
  | string
  | { optional: Shape }
  // A vector, a list, a map, or a table that may hold itself.
  | { elements: Shape }
  | { array: Shape; length: number };

/** A struct, a table or a union. Fields and members are in the order in which they lie in memory. */
export type Definition =
  // `table` is the qualified name of a table that has a kind.
  { table?: string; fields: Record<string, Shape> } | { members: [name: string, shape: Shape][] };

export interface GeneratedSchema {
  format: number;
  definitions: Record<string, Definition>;
  /** The binary schema, in base64. */
  binary: string;
}
