import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist"] },
  js.configs.recommended,
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  // These hand functions to the page.
  { files: ["test/**/*.mjs"], languageOptions: { globals: globals.browser } },
  {
    files: ["**/*.ts", "**/*.tsx"],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      // Protobuf's enums are open: any number is a value, and ranks are counted through.
      "@typescript-eslint/no-unsafe-enum-assignment": "off",
      "@typescript-eslint/explicit-module-boundary-types": "error",
    },
  },
);
