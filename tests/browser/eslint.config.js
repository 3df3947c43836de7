import js from "@eslint/js";
import globals from "globals";

// Paths are from the project's root, where `npm run lint` starts ESLint.
export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
