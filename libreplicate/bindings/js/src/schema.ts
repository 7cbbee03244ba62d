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
  /** The version of the generated data, whose other members are for this package alone. */
  readonly format: number;
  /** It only carries the type. */
  readonly tables?: T;
}

/** Names an object of the table `Name`. It is the same on every machine, and is never given to a second object. */
export type Id<Name extends string = string> = bigint & { readonly table?: Name };

declare const isMember: unique symbol;

/** One member of a union. `type` is the member's name in the schema. */
export interface Member<Name extends string, Value> {
  type: Name;
  value: Value;
  /** It only tells a member from a table that has the same two fields. */
  readonly [isMember]?: never;
}

/** A value to send. A field that is left out takes its default, at any depth. */
export type Init<V> = V extends bigint | number | string | boolean | null
  ? V
  : V extends (infer Element)[]
    ? readonly Init<Element>[] | TypedArray<Element>
    : V extends Map<infer Key, infer Entry>
      ? ReadonlyMap<Key, Init<Entry>>
      : typeof isMember extends keyof V
        ? MemberInit<V>
        : { readonly [Field in keyof V]?: Init<V[Field]> | undefined };

type TypedArray<Element> = Element extends number | bigint ? ArrayLike<Element> & ArrayBufferView : never;

type MemberInit<V> =
  V extends Member<infer Name, infer Value> ? { readonly type: Name; readonly value?: Init<Value> | undefined } : never;
