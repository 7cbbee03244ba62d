// The paths here start at the top of the checkout, because tools/lint.py runs eslint from there.
import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["build*/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals["shared-node-browser"] },
    rules: {
      eqeqeq: "error",
      "max-len": ["error", { code: 120 }],
      "no-restricted-imports": [
        "error",
        { patterns: [{ regex: "^\\.(?!.*\\.m?js$)", message: "Browsers and Node need the file's extension." }] },
      ],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["server/inspector/page/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["examples/web/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["test/web/**/*.js", "libreplicate/bindings/js/*.js"], languageOptions: { globals: globals.nodeBuiltin } },
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ["**/*.ts"] })),
  { files: ["**/*.ts"], rules: { "no-shadow": "off", "@typescript-eslint/no-shadow": "error" } },
];
