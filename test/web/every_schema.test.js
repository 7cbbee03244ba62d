// Generates TypeScript for every schema in the repository. Random values of every table go from C++ to JavaScript and
// back, and one run of tsc then checks the generated types against those values, values/usage.ts and the manual.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { AWKWARD_NAMES, folder, generate, json, module, PACKAGE, SOURCE, writeSchema } from "./values/support.js";

const SEEDS = 6;
// Longer values would only make tsc slow.
const LONGEST_LITERAL = 20_000;

/**
 * Compares a value with the library's JSON of it. `net` is the generated module, which has the values of flags.
 * @param {any} value
 * @param {any} expected
 * @param {string} path
 * @param {Record<string, any>} net
 */
function assertSame(value, expected, path, net) {
  if (typeof value === "number" || typeof value === "bigint") {
    if (typeof expected === "string" && !/^-?(\d+|inf|nan)$/.test(expected)) {
      const names = expected.split(" ").filter(Boolean);
      const bitsIn = (/** @type {any} */ flags) => names.reduce((bits, name) => bits | BigInt(flags[name]), 0n);
      const candidates = Object.values(net).filter((flags) => names.every((name) => /^\d+$/.test(flags[name])));
      assert.ok(candidates.map(bitsIn).includes(BigInt(value)), `${path}: ${value} is not "${expected}"`);
    } else if (typeof value === "bigint") {
      assert.equal(value, BigInt(expected ?? 0), path);
    } else {
      const number = Number(typeof expected === "string" ? expected.replace("inf", "Infinity") : expected);
      assert.ok(Object.is(value, number) || value === Math.fround(number), `${path}: ${value} is not ${expected}`);
    }
  } else if (typeof value !== "object" || value === null) {
    assert.equal(value, expected, path);
  } else if (Array.isArray(value) || value instanceof Map) {
    const entries = [...value.entries()];
    assert.equal(entries.length, expected.length, path);
    entries.forEach(([key, entry], i) => {
      if (value instanceof Map) assert.ok(Object.values(entry).includes(key), `${path} has the key ${key}`);
      assertSame(entry, expected[i], `${path}[${i}]`, net);
    });
  } else if (Object.keys(value).join() === "type,value" && Object.keys(expected).length === 1) {
    assert.deepEqual([value.type], Object.keys(expected), path);
    assertSame(value.value, Object.values(expected)[0], `${path}.value`, net);
  } else {
    const letters = (/** @type {string} */ name) => name.replaceAll("_", "").toLowerCase().replace(/^n(?=\d)/, "");
    assert.deepEqual(Object.keys(value).map(letters), Object.keys(expected).map(letters), path);
    const fields = Object.values(expected);
    Object.entries(value).forEach(([name, field], i) => assertSame(field, fields[i], `${path}.${name}`, net));
  }
}

/**
 * @param {unknown} value
 * @returns {string}
 */
function literal(value) {
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map(literal)}]`;
  if (value instanceof Map) return `new Map(${literal([...value])})`;
  return `{${Object.entries(value).map(([name, field]) => `${name}: ${literal(field)}`)}}`;
}

/**
 * Returns whether the schema has tables of its own.
 * @param {string} path
 * @param {string} subfolder
 */
async function checkSchema(path, subfolder) {
  let generated;
  try {
    generated = await generate(path, subfolder);
  } catch (error) {
    // Such a file is only ever included, and is covered by the one that includes it.
    if (String(error).includes("the schema has no table with a kind")) return false;
    throw error;
  }
  const { net, handle, tables } = generated;
  const lines = [
    'import type { Init } from "@replicate/client";',
    `import * as net from "./${basename(path, ".fbs")}.net.js";`,
    "type Tables = NonNullable<typeof net.schema.tables>;",
  ];
  for (const [name, table] of Object.entries(tables)) {
    assert.equal(net[name], name);
    for (let seed = 0; seed < SEEDS; ++seed) {
      const pointer = module._test_random_value(handle, table.type, seed);
      const text = json(handle, table, pointer);
      const value = table.read(pointer);
      // JSON.parse would round the integers that are too long for a double.
      assertSame(value, JSON.parse(text.replace(/(?<=[:,[])-?\d{16,}(?=[,\]}])/g, '"$&"')), `${path}: ${name}`, net);
      const written = table.lend(seed === 0 ? {} : value, (/** @type {number} */ copy) => json(handle, table, copy));
      assert.equal(written, text, path);
      if (seed > 2 || text.length > LONGEST_LITERAL) continue;
      lines.push(`export const ${name}$${seed}: Tables[typeof net.${name}]["value"] = ${literal(value)};`);
    }
    lines.push(`export const ${name}$kind: Tables["${name}"]["kind"] = "${table.kind}";`);
    lines.push(`export const ${name}$init = (value: net.${name}): Init<net.${name}> => value;`);
  }
  writeFileSync(join(folder, subfolder, "values.ts"), lines.join("\n"));
  return true;
}

/** Copies the repository's schemas, and lowers any alignment that the module would refuse. */
function copySchemas() {
  const names = ["test", "examples"].flatMap((top) =>
    readdirSync(join(SOURCE, top), { recursive: true, encoding: "utf8" }).map((name) => join(top, name)),
  );
  return names.filter((name) => name.endsWith(".fbs")).map((name) => {
    const copy = join(folder, name);
    const text = readFileSync(join(SOURCE, name), "latin1");
    mkdirSync(dirname(copy), { recursive: true });
    writeFileSync(copy, text.replaceAll("force_align: 16", "force_align: 8"), "latin1");
    return copy;
  });
}

test("a struct that is aligned to 16 bytes is refused with the reason", async () => {
  const text = 'include "replicate.fbs"; struct Wide (force_align: 16) { x: int; } table T (event) { wide: Wide; }';
  await assert.rejects(generate(writeSchema("wide", text)), { code: "bad-schema", message: /Wide.*`force_align`/ });
});

test("every table of every schema agrees with the library, and with its generated types", async () => {
  const manual = readFileSync(join(SOURCE, "docs/javascript-types.md"), "utf8");
  const blocks = (/** @type {string} */ language) =>
    [...manual.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map((match) => match[1]).join("\n");
  let count = 0;
  for (const [number, path] of copySchemas().entries()) count += Number(await checkSchema(path, `${number}`));
  assert.ok(count > 40, `only ${count} schemas`);
  assert.ok(await checkSchema(writeSchema("awkward", AWKWARD_NAMES), "."));
  assert.ok(await checkSchema(writeSchema("camp", blocks("fbs")), "manual"));
  await generate(join(SOURCE, "test/csharp/values/values.fbs"), "fauna");
  copyFileSync(join(SOURCE, "test/web/values/usage.ts"), join(folder, "usage.ts"));
  writeFileSync(join(folder, "manual/manual.ts"), blocks("ts"));

  const compilerOptions = {
    strict: true,
    exactOptionalPropertyTypes: true,
    noEmit: true,
    target: "es2022",
    module: "nodenext",
    skipDefaultLibCheck: true,
    types: [],
    paths: { "@replicate/client": [join(PACKAGE, "dist/types/index.d.ts")] },
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  const tsc = spawnSync(join(PACKAGE, "node_modules/.bin/tsc"), ["-p", folder], { encoding: "utf8" });
  assert.deepEqual([tsc.stdout, tsc.status], ["", 0]);
});
