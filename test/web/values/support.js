// What the tests of values share: the generator, the package's own codecs, and the test module that they run on.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL } from "node:url";

export const SOURCE = fileURLToPath(new URL("../../..", import.meta.url));
export const PACKAGE = join(SOURCE, "libreplicate/bindings/js");
export const folder = mkdtempSync(join(tmpdir(), "types é "));
process.on("exit", () => rmSync(folder, { recursive: true }));
writeFileSync(join(folder, "package.json"), '{"type": "module"}');

/** @param {string} path */
const importFile = (path) => import(pathToFileURL(path).href);

// The package does not export these, so they are bundled from its source.
createRequire(join(PACKAGE, "package.json"))("esbuild").buildSync({
  stdin: {
    contents: ["module", "structs", "values/tables"].map((name) => `export * from "./src/${name}.js";`).join(""),
    resolveDir: PACKAGE,
  },
  bundle: true,
  format: "esm",
  outfile: join(folder, "internals.js"),
});
export const { wrap, structs, loadTables } = await importFile(join(folder, "internals.js"));

const modulePath = `${process.env.REPLICATE_TEST_WASM}`.replace(/\.js$/, "");
writeFileSync(join(folder, "values_wasm.js"), readFileSync(`${modulePath}.js`));
const { default: instantiate } = await importFile(join(folder, "values_wasm.js"));
export const module = wrap(await instantiate({ wasmBinary: readFileSync(`${modulePath}.wasm`) }));

/**
 * Generates a schema's module in a subfolder, and loads it. `net` has its exports.
 * @param {string} path
 */
export async function generate(path, subfolder = ".") {
  const includes = ["arena", "cubes"].flatMap((name) => ["-I", join(SOURCE, "examples", name)]);
  const output = join(folder, subfolder);
  execFileSync(`${process.env.REPLICATE_BIN}/replicate-gen`, [path, "--typescript", "-o", output, ...includes], {
    stdio: "pipe",
  });
  const net = await importFile(join(output, `${basename(path, ".fbs")}.net.js`));
  const loaded = loadTables(module, net.schema);
  return { net, handle: loaded.handle, tables: Object.fromEntries(loaded.byName) };
}

/**
 * @param {string} name
 * @param {string} text
 */
export function writeSchema(name, text) {
  const path = join(folder, `${name}.fbs`);
  writeFileSync(path, text);
  return path;
}

/**
 * The library's own account of a struct.
 * @param {number} schema
 * @param {{type: number}} table
 * @param {number} pointer
 * @returns {string}
 */
export function json(schema, table, pointer) {
  const size = module._rep_json(schema, table.type, pointer, 0, 0) + 1;
  return module.withBytes(size, (/** @type {number} */ text) => {
    module._rep_json(schema, table.type, pointer, text, size);
    return module.cString(text);
  });
}

// It is not a file, because the tests of other languages take every schema that is one.
export const AWKWARD_NAMES = `include "replicate.fbs";
namespace shop;
table Item { price: int; }
table Map (event) { keys: [int]; }

namespace game;
/// Ends */ early, /* and **/ again *
enum Word : ubyte { __proto__, constructor, default, class }
enum Wide : uint (bit_flags) { __proto__, Top = 31 }
/// @ts-expect-error
table Item { name: string (key); }
table Tables { a: int; }
table ShopItem { b: int; }
table Promise { then: int; }
table schema { c: int; }
table Pair { type: Word; value: int; }
union Any { __proto__: Promise, constructor: Pair, shop.Item }
table Object (object, audience: "everyone") {
  __proto__: int = 1;
  constructor: int = 2;
  to_string: int = 3;
  valueOf: int = 4;
  MAX_HP: int = 5;
  max_hp: int = 6;
  _1: int = 7;
  function: Word (notify);
  wide: Wide;
  items: [Item];
  sold: shop.Item;
  others: Tables;
  third: ShopItem;
  fourth: schema;
  any: Any;
  pair: Pair;
  old: int (deprecated);
  whom: ulong (ref: "Object");
}
table NaN (request, refusal: "Word") {}
table Array (command, refusal: "Wide") {}
`;
