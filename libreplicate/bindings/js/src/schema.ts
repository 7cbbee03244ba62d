// The types through which a generated schema tells the compiler about a game's tables.

/** Describes one table to the compiler. Nothing of this exists at run time. */
export interface TableTypes {
  kind: "object" | "input" | "hello" | "request" | "command" | "event" | "effect";
  value: object;
  /** For an object, the table that `controlled_by` names. */
  input?: object;
  /** For a hello, request or command, the enum that `refusal` names. */
  refusal?: unknown;
}

/** A game's tables, by name. */
export type TableMap = Record<string, TableTypes>;

/** A game's schema, as `replicate-gen --typescript` writes it. */
export interface Schema<T extends TableMap = TableMap> {
  readonly binary: string;
  /** It only carries the type. */
  readonly tables?: T;
}

/** Names an object of the table `Name`. It is the same on every machine, and is never given to a second object. */
export type Id<Name extends string = string> = bigint & { readonly table?: Name };

/** A value to send. A field that is left out takes its default. */
export type Init<V> = V extends bigint ? V : V extends object ? { readonly [Field in keyof V]?: Init<V[Field]> } : V;
