import js from "@eslint/js";

const nodeGlobals = ["Buffer", "fetch", "process", "setTimeout", "URL"];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  {
    files: ["src/**/*.js"],
    // The files share one scope, and tsc checks their names.
    languageOptions: { sourceType: "script" },
    rules: {
      "no-undef": "off",
      "no-eval": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "write"].map((property) => ({
          property,
          message: "Text from the data or the schema must never be read as markup.",
        })),
      ],
    },
  },
  {
    files: ["tests/**/*.js"],
    languageOptions: { globals: Object.fromEntries(nodeGlobals.map((name) => [name, "readonly"])) },
  },
];
