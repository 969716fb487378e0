import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/", "**/node_modules/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["data/inspector/*.js"], languageOptions: { globals: globals.browser } },
];
