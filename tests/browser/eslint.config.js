// Run from the top of the repository, by `make lint-page`.
import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
    property,
    message: "A trace's text must stay text: use textContent.",
}));

export default [
    js.configs.recommended,
    {
        languageOptions: { globals: globals.browser },
        rules: {
            eqeqeq: "error",
            "no-eval": "error",
            "no-restricted-properties": ["error", ...markup],
            "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
            "no-var": "error",
            "prefer-const": "error",
        },
    },
    { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
