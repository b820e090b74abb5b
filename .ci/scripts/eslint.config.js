import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    // The type checker finds unknown names, and knows the browser's.
    rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error", "no-eval": "error" },
  },
  {
    // Players' and servers' words must stay text.
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
];
