// What the generated types must allow and refuse. every_schema.test.js copies it beside them, and has tsc check it.
import type { Id, Init } from "@replicate/client";
import * as awkward from "./awkward.net.js";
import { type Barter, type Beast, Marks, type Tables, Temper } from "./fauna/values.net.js";

declare const beast: Beast;
declare const stranger: Id<"Stranger">;

export const allowed: Init<Beast>[] = [
  {},
  beast,
  { at: { x: 1 }, temper: Temper.Cross, marks: Marks.Spots | Marks.Stripes, mana: null, name: undefined },
  { hull: { type: "Ball" }, hulls: [null, { type: "Word", value: "hi" }], chain: { next: { next: {} } } },
  { loot: new Map([[7, { charms: [{}] }]]), levels: new Int32Array(2), stance: { mate: null } },
];

export const refused: Init<Beast>[] = [
  // @ts-expect-error The name is misspelt.
  { helth: 1 },
  // @ts-expect-error It is no member.
  { temper: "Angry" },
  // @ts-expect-error A union needs its type.
  { hull: { value: {} } },
  // @ts-expect-error The value is another member's.
  { hull: { type: "Ball", value: "hi" } },
  // @ts-expect-error A required part cannot be absent.
  { charm: null },
  // @ts-expect-error The id is of another table.
  { stance: { mate: stranger } },
  // @ts-expect-error The key is a number.
  { loot: new Map([["7", {}]]) },
  // @ts-expect-error A string is not a list of strings.
  { tales: "once" },
];

export const radius: number = beast.hull?.type === "Ball" ? beast.hull.value.radius : 0;
// @ts-expect-error A part may be absent.
export const seconds: number = beast.fever.seconds;
export const offer: Init<Barter> = { offer: beast.loot };
export const kind: Tables["Barter"]["kind"] = "command";

// A table that looks like a union's member may still leave out any field.
export const object: Init<awkward.Object> = { pair: {}, constructor_: 1, any: { type: "__proto__" } };
export const refusal: awkward.Tables_["NaN"]["refusal"] = awkward.Word.__proto__;
// @ts-expect-error A deprecated field is left out.
export const old: Init<awkward.Object> = { old: 1 };
