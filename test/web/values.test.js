// The form that each kind of field has in JavaScript, and what happens to values that the schema does not allow.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { AWKWARD_NAMES, generate, json, loadTables, module, SOURCE, writeSchema } from "./values/support.js";

const fauna = await generate(join(SOURCE, "test/csharp/values/values.fbs"));
const names = await generate(join(SOURCE, "test/csharp/values/names.fbs"));
const awkward = await generate(writeSchema("awkward", AWKWARD_NAMES));
const { Beast, Barter, Prowl } = fauna.tables;
const { Player } = names.tables;

/** @type {(table: any, value: unknown) => any} */
const roundTrip = (table, value) => table.lend(value, (/** @type {number} */ pointer) => table.read(pointer));
/** @type {(levels: number) => object | null} */
const chain = (levels) => (levels === 0 ? null : { number: levels, next: chain(levels - 1) });
/** @type {(...entries: [unknown, unknown][]) => Map<unknown, unknown>} */
const map = (...entries) => new Map(entries);

test("whatever is left out takes its default, at any depth", () => {
  const given = {
    at: { y: 0.1 },
    marks: fauna.net.Marks.Stripes,
    mana: 0,
    fever: { doses: [{ level: 2 }] },
    hull: { type: "Crate" },
    trail: [{ x: 1 }],
    levels: Int32Array.of(5, 9),
    hulls: [null, { type: "Word", value: "é" }],
    loot: map([9, { uid: 1 }], [2, { wear: 0.5 }]),
    chain: { next: {} },
    name: undefined,
  };
  const loot = { name: "", wear: null, charms: [], contents: map() };
  const read = roundTrip(Beast, given);
  assert.deepEqual(read, {
    at: { x: 0, y: Math.fround(0.1) },
    name: "",
    title: "Stranger",
    health: 100,
    temper: "Calm",
    marks: 2,
    stance: {
      crouched: false,
      turn: { x: 0, y: 0, z: 0, w: 1 },
      paws: Array(4).fill({ x: 0, y: 0 }),
      claws: Array(20).fill(1),
      mate: null,
    },
    mana: 0,
    fever: { seconds: 3, cause: "bite", doses: [{ spell: "light", level: 2 }], secret: 0 },
    charm: { spell: "light", level: 1 },
    hull: { type: "Crate", value: { label: "wood", loot: map() } },
    trail: [{ x: 1, y: 0 }],
    levels: [5, 9],
    calls: [],
    tales: [],
    loot: map([2, { ...loot, uid: 2, wear: 0.5 }], [9, { ...loot, uid: 9 }]),
    skills: map(),
    hulls: [null, { type: "Word", value: "é" }],
    chain: { number: 0, next: { number: 0, next: null } },
    weights: map(),
  });
  assert.deepEqual([...read.loot.keys()], [2, 9]);
  assert.deepEqual(structuredClone(read), read);
  assert.deepEqual(roundTrip(Barter, undefined), { note: "Deal?", counts: [], words: [], offer: map() });
});

test("an empty string replaces a default, and text stays as it is", () => {
  assert.equal(roundTrip(Beast, { title: "" }).title, "");
  assert.equal(roundTrip(Barter, { note: "" }).note, "");
  assert.equal(roundTrip(Beast, { name: "\uFEFFa\0b" }).name, "\uFEFFa\0b");
  assert.equal(roundTrip(Beast, { name: "\uD800" }).name, "\uFFFD");
  const { items } = roundTrip(awkward.tables.Object, { items: map(["__proto__", {}], ["constructor", {}]) });
  assert.deepEqual(items, map(["__proto__", { name: "__proto__" }], ["constructor", { name: "constructor" }]));
});

test("64 bits, the top flag and floats that are not finite survive", () => {
  const { bits, getType, hash, result } = roundTrip(Player, { hash: Infinity });
  assert.deepEqual([bits, getType, hash, result], [2n ** 63n, 2n ** 64n - 1n, Infinity, "TOO_FAR"]);
  const { Wide } = awkward.net;
  assert.equal(roundTrip(awkward.tables.Object, { wide: Wide.Top | Wide.__proto__ }).wide, 2 ** 31 + 1);
});

test("an optional reference that is there but names nothing stays there", async () => {
  const text = 'include "replicate.fbs"; table Aim (object, audience: "owner") { at: ulong = null (ref); }';
  const { Aim } = (await generate(writeSchema("aim", text))).tables;
  for (const at of [null, 0n, 5n]) assert.deepEqual(roundTrip(Aim, { at }), { at });
});

test("names that mean something in JavaScript are changed or kept safely", () => {
  const table = awkward.tables.Object;
  assert.deepEqual(Object.keys(awkward.tables).sort(), ["Array", "Map", "NaN", "Object"]);
  assert.deepEqual(table.fields.slice(0, 8),
    ["proto", "constructor_", "toString_", "valueOf_", "maxHp", "maxHp_", "n1", "function"]);
  const value = { constructor_: 9, function: "constructor", any: { type: "__proto__", value: { then: 1 } } };
  const text = table.lend(value, (/** @type {number} */ pointer) => json(awkward.handle, table, pointer));
  assert.match(text, /^\{"__proto__":1,"constructor":9,.*"function":"constructor".*"any":\{"__proto__":\{"then":1\}\}/);
  assert.deepEqual(Object.keys(awkward.net.Word), ["__proto__", "constructor", "default", "class"]);
  const { Item, ShopItem, ShopItem_ } = awkward.net.schema.definitions;
  assert.deepEqual([Item, ShopItem, ShopItem_].flatMap(({ fields }) => Object.keys(fields)), ["name", "b", "price"]);
});

test("a table knows its refusals, and whether it notifies", () => {
  assert.deepEqual([awkward.tables.NaN.refusal(1n), awkward.tables.Array.refusal(1n), Barter.refusal(1n)],
    ["constructor", 1, undefined]);
  assert.deepEqual([awkward.tables.Object.notifies, Beast.notifies], [true, false]);
});

test("an engine's own vector may have more properties than the struct", () => {
  const stick = new (class { x = 1; y = 2; z = 3; })();
  assert.deepEqual(roundTrip(Prowl, { stick }).stick, { x: 1, y: 2 });
});

const cycle = { next: {} };
cycle.next = cycle;
const wide = { charms: Array(60_000).fill({ spell: "x".repeat(60_000) }) };
/** @type {[any, unknown, ErrorConstructor, string | RegExp][]} */
const BAD_VALUES = [
  [Beast, null, TypeError, "Beast must be an object, but is null"],
  [Beast, { at: [1, 2] }, TypeError, "Beast.at must be an object, but is an array"],
  [Beast, { at: { z: 1 } }, TypeError, 'Beast.at has no field "z"; it has x, y'],
  [Beast, JSON.parse('{"__proto__": {}}'), TypeError, /^Beast has no field "__proto__"/],
  [Beast, { at: { x: "1" } }, TypeError, 'Beast.at.x must be a number, but is "1"'],
  [Beast, { at: { x: NaN } }, RangeError, "Beast.at.x must be a finite 32-bit float, but is NaN"],
  [Beast, { at: { x: 1e39 } }, RangeError, "Beast.at.x must be a finite 32-bit float, but is 1e+39"],
  [Player, { hash: NaN }, RangeError, /^Player.hash must be/],
  [Beast, { health: 65536 }, RangeError, "Beast.health must be from 0 to 65535, but is 65536"],
  [Beast, { health: 1.5 }, RangeError, "Beast.health must be an integer, but is 1.5"],
  [Beast, { health: 1n }, TypeError, "Beast.health must be a number, but is 1n"],
  [Beast, { health: null }, TypeError, "Beast.health must be a number, but is null"],
  [Beast, { health: Symbol("s") }, TypeError, "Beast.health must be a number, but is Symbol(s)"],
  [Player, { getType: 1 }, TypeError, "Player.getType must be a bigint, but is 1"],
  [Player, { getType: -1n }, RangeError, "Player.getType must be from 0 to 18446744073709551615, but is -1n"],
  [Beast, { levels: [5, 4] }, RangeError, "Beast.levels[1] must be from 5 to 9, but is 4"],
  [Beast, { levels: Array(1) }, TypeError, "Beast.levels[0] must be a number, but is undefined"],
  [Beast, { temper: "calm" }, RangeError, /^Beast.temper must be a member of fauna.Temper, such as "Cross", but/],
  [Beast, { temper: 2 }, TypeError, /^Beast.temper must be a member/],
  [Beast, { marks: 4 }, RangeError, "Beast.marks must be flags of fauna.Marks, but is 4"],
  [Beast, { marks: -1 }, RangeError, "Beast.marks must be flags of fauna.Marks, but is -1"],
  [Beast, { stance: { crouched: 1 } }, TypeError, "Beast.stance.crouched must be a boolean, but is 1"],
  [Beast, { stance: { mate: 1 } }, TypeError, "Beast.stance.mate must be an id or null, but is 1"],
  [Beast, { stance: { mate: 2n ** 64n } }, RangeError, /^Beast.stance.mate must be an id or null/],
  [Beast, { stance: { paws: [{}] } }, RangeError, "Beast.stance.paws must have 4 elements, but has 1"],
  [Beast, { name: "éééa" }, RangeError, 'Beast.name must be at most 6 bytes of UTF-8, but is "éééa"'],
  [Beast, { title: "x".repeat(65536) }, RangeError, /^Beast.title must be at most 65535 bytes.*"x{40}\.\.\."$/],
  [Beast, { calls: ["abc", "abcd"] }, RangeError, /^Beast.calls\[1\] must be at most 3 bytes/],
  [Beast, { tales: "once" }, TypeError, 'Beast.tales must be an array, but is "once"'],
  [Beast, { trail: Array(5).fill({}) }, RangeError, "Beast.trail must have at most 4 elements, but has 5"],
  [Beast, { hulls: Array(2 ** 32 - 1) }, RangeError, /^Beast.hulls must have at most 65535 elements/],
  [Beast, { charm: null }, TypeError, "Beast.charm must be an object, but is null"],
  [Beast, { hull: {} }, TypeError, "Beast.hull must have a type that is one of: Ball, Crate, Dot, Word"],
  [Beast, { hull: { type: "Word", value: 1 } }, TypeError, "Beast.hull.value must be a string, but is 1"],
  [Beast, { loot: [] }, TypeError, "Beast.loot must be a Map, but is an array"],
  [Beast, { loot: map([1, { name: "a" }], ["2", {}]) }, TypeError, 'Beast.loot["2"] must be a number, but is "2"'],
  [Beast, { skills: map(["123456789", {}]) }, RangeError, /^Beast.skills\["123456789"\] must be at most 8 bytes/],
  [Beast, { skills: map(["a", {}], ["b", {}], ["c", {}]) }, RangeError, /^Beast.skills must have at most 2/],
  [Beast, { weights: map([0.1, {}], [Math.fround(0.1), {}]) }, RangeError, /^Beast.weights\[.*is the same key as/],
  [Beast, { chain: chain(34) }, RangeError, /^Beast.chain(.next)+ is nested more than 32 levels deep$/],
  [Beast, { chain: cycle }, RangeError, /is nested more than 32 levels deep$/],
  [Beast, { loot: map([1, wide]) }, RangeError, /^Beast.loot\[1\].charms\[\d+\].spell makes the value larger than 64/],
  [Barter, { note: "a", counts: [1], words: ["b", 2] }, TypeError, "Barter.words[1] must be a string, but is 2"],
];

test("a bad value is an error that names its field, and leaks nothing", () => {
  const before = module._test_bytes_in_use();
  for (const [table, value, { name }, message] of BAD_VALUES) {
    assert.throws(() => table.lend(value, () => assert.fail(`accepted in spite of: ${message}`)), { name, message });
    assert.equal(module._test_bytes_in_use(), before, String(message));
  }
});

test("the deepest value that is allowed is one that the library sends whole", () => {
  const value = { chain: chain(33) };
  Beast.lend(value, (/** @type {number} */ pointer) => {
    module._rep_round(fauna.handle, Beast.type, pointer);
    assert.deepEqual(Beast.read(pointer).chain, value.chain);
  });
});

test("writing over an object frees what it held, and a bad value leaves it as it was", () => {
  const full = { title: "Sir", levels: [6], tales: ["a"], loot: map([1, { name: "b" }]), fever: { cause: "c" } };
  const before = module._test_bytes_in_use();
  Beast.lend(full, (/** @type {number} */ pointer) => {
    assert.throws(() => Beast.write(pointer, { health: 1, tales: ["b", 0] }), TypeError);
    assert.deepEqual(Beast.read(pointer), roundTrip(Beast, full));
    Beast.write(pointer, { tales: ["d"] });
    assert.deepEqual(Beast.read(pointer), roundTrip(Beast, { tales: ["d"] }));
  });
  assert.equal(module._test_bytes_in_use(), before);
});

test("memory may grow at any point while a value is written", () => {
  /** @type {number[]} */
  const blocks = [];
  const growing = (/** @type {string} */ name, /** @type {unknown} */ value) => ({
    get [name]() {
      const size = module.bytes.length;
      while (module.bytes.length === size) blocks.push(module._malloc(1 << 20));
      return value;
    },
  });
  const read = roundTrip(Beast, { trail: [growing("x", 1), { x: 2 }], loot: map([1, growing("name", "a")]) });
  blocks.forEach((block) => module._free(block));
  assert.deepEqual(read, roundTrip(Beast, { trail: [{ x: 1 }, { x: 2 }], loot: map([1, { name: "a" }]) }));
});

test("a schema is loaded once, and anything else is refused", () => {
  const { schema } = fauna.net;
  assert.equal(loadTables(module, schema).handle, fauna.handle);
  for (const wrong of [undefined, fauna.net, { ...schema, format: 2 }]) {
    assert.throws(() => loadTables(module, wrong), { name: "TypeError", message: /must be the `schema` of a module/ });
  }
  assert.throws(() => loadTables(module, { ...schema, binary: "AAAA" }), { code: "bad-schema" });
  const definitions = { ...schema.definitions, Point: { fields: { x: null } } };
  for (const edited of [{ ...schema, binary: names.net.schema.binary }, { ...schema, definitions }]) {
    assert.throws(() => loadTables(module, edited), /does not match its schema/);
  }
});
