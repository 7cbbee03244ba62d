// Has Emscripten's compiler check the package's copies of the C API's struct layouts and enums against the headers.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const { EMCC, REPLICATE_JS } = process.env;
const library = fileURLToPath(new URL("../../libreplicate", import.meta.url));
const HEADERS = ["client", "collection", "dynamic_string", "simulator", "vector", "web"];

/** Runs one of the package's source files, which must import nothing. */
async function load(name) {
  const { transformSync } = createRequire(join(REPLICATE_JS, "build.js"))("esbuild");
  const { code } = transformSync(readFileSync(join(REPLICATE_JS, "src", name), "utf8"), { loader: "ts" });
  return import(`data:text/javascript,${encodeURIComponent(code)}`);
}

function assertInC(conditions) {
  assert.ok(conditions.length > 0);
  const input = [
    ...HEADERS.map((name) => `#include <replicate/c/${name}.h>`),
    ...conditions.map((condition) => `_Static_assert(${condition}, "");`),
  ].join("\n");
  const words = ["-fsyntax-only", `-I${library}/include`, `-I${library}/web/include`, "-xc", "-"];
  const { status, stderr, error } = spawnSync(EMCC, words, { input, encoding: "utf8" });
  assert.equal(status, 0, error ?? stderr);
}

test("each struct has the size and offsets that the package uses", async () => {
  const { structs } = await load("structs.ts");
  assertInC(
    Object.entries(structs).flatMap(([struct, { sizeof, ...members }]) => [
      `sizeof(${struct}) == ${sizeof}`,
      ...Object.entries(members).map(([member, offset]) => `offsetof(${struct}, ${member}) == ${offset}`),
    ]),
  );
});

test("each enum has the values that the package names", async () => {
  const { enums } = await load("enums.ts");
  assertInC(
    Object.entries(enums).flatMap(([prefix, names]) =>
      names.map((name, value) => `${prefix}_${name.toUpperCase().replaceAll("-", "_")} == ${value}`),
    ),
  );
});
