// Builds the package in dist/, from src/ and from the WebAssembly module that `./dev web` has put in wasm/.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));
if (!existsSync("wasm/replicate_wasm.wasm")) {
  console.error("The WebAssembly module is not built. Run ./dev web at the top of the checkout.");
  process.exit(1);
}
rmSync("dist", { recursive: true, force: true });

// A plain page downloads these files as they are, so they are minified. The source maps are for debugging.
await build({
  entryPoints: ["src/index.ts", "src/node.ts"],
  outdir: "dist",
  chunkNames: "client",
  bundle: true,
  splitting: true,
  minify: true,
  sourcemap: true,
  format: "esm",
  target: "es2022",
  external: ["node:*", "ws"],
  plugins: [
    {
      name: "runtime",
      setup: (hooks) =>
        hooks.onResolve({ filter: /^\.\/runtime\.js$/ }, () => ({ path: `${process.cwd()}/wasm/replicate_wasm.js` })),
    },
  ],
});
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: "inherit" });
cpSync("wasm/replicate_wasm.wasm", "dist/replicate_wasm.wasm");
cpSync("wasm/licenses", "dist/licenses", { recursive: true });
cpSync("../../../LICENSE", "LICENSE");
