// Run from the repository's top folder: `npm run lint` does.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error", "no-shadow": "error" } },
  { files: ["themes/**/*.js", "src/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["themes/*/{scripts,forms,search,worker}/**/*.js"], languageOptions: { sourceType: "script" } },
  { files: ["editors/**/*.js"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
  { files: ["tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
