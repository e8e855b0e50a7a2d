import js from "@eslint/js";
import tseslint from "typescript-eslint";
import { folderOrderConfig } from "./scripts/folderOrder.js";
import { NEWER_GLOBALS, oldestBrowsersConfig } from "./scripts/oldestBrowsers.js";
import { privateMembersConfig } from "./scripts/privateMembers.js";
import { publicDocsConfig } from "./scripts/publicDocs.js";

const restrict = (...patterns) => ({ "no-restricted-imports": ["error", { patterns }] });
const deepImportsOnly = {
    // Havok is one module.
    regex: "^@babylonjs/(?!havok$)[^/]+$",
    message: "Import the module itself, so that games ship only what they use.",
};
const noCanvasReads = {
    selector: "MemberExpression[property.name=/^(getImageData|toDataURL|toBlob|convertToBlob)$/]",
    message: "A browser that resists fingerprinting fills a canvas with noise. Use a decoder or an encoder.",
};
const noImmediateRemoval = {
    selector: "CallExpression[callee.property.name='remove'][arguments.length=0]",
    message: "Removing an observer at once can skip the host's next one. Use Subscriptions, or remove(true).",
};
const oneStepAStatement = [
    {
        selector: "VariableDeclarator[id.type='ArrayPattern'][init.type='ArrayExpression']",
        message: "Declare each variable in a statement of its own.",
    },
    {
        // A loop may step several indices in its header.
        selector: ":not(ExpressionStatement, ForStatement, ForStatement > SequenceExpression) > AssignmentExpression",
        message: "Give the assignment a statement of its own.",
    },
];

export default tseslint.config(
    { ignores: ["dist", ".cache", "site", "src/workers/embedded"] },
    js.configs.recommended,
    tseslint.configs.recommended,
    {
        rules: {
            "no-undef": "off",
            eqeqeq: "error",
            "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
        },
    },
    { files: ["**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
    { files: ["__tests__/**"], rules: { "@typescript-eslint/no-explicit-any": "off" } },
    {
        files: ["src/**/*.ts", "playground/**/*.ts", "bench/**/*.ts"],
        languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
        rules: {
            "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
            "@typescript-eslint/no-floating-promises": "error",
            "id-denylist": ["error", "lender", "usher", "heir", "dress"],
            "no-restricted-syntax": ["error", ...oneStepAStatement],
            ...restrict(deepImportsOnly),
        },
    },
    {
        files: ["src/**/*.ts"],
        ignores: ["src/cli/**"],
        rules: { "no-restricted-syntax": ["error", noImmediateRemoval, noCanvasReads, ...oneStepAStatement] },
    },
    { files: ["src/**/*.ts"], ...folderOrderConfig },
    privateMembersConfig,
    publicDocsConfig,
    { files: ["playground/**"], rules: { "no-restricted-syntax": ["error", noCanvasReads, ...oneStepAStatement] } },
    { files: ["src/**/*.ts", "playground/**/*.ts"], ignores: ["src/cli/**"], ...oldestBrowsersConfig },
    {
        files: ["src/core/**/*.ts"],
        rules: {
            ...restrict({ regex: "^@babylonjs/", message: "core/ runs in workers and in Node, without Babylon." }),
            "no-restricted-globals": ["error", "window", "document", ...NEWER_GLOBALS],
        },
    },
);
