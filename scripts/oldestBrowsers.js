// The oldest browsers that the library runs in, and the lint rules that hold code to them.
import tscompat from "@koddsson/eslint-plugin-tscompat";
import esX from "eslint-plugin-es-x";
import { createRequire } from "node:module";

export const OLDEST_BROWSERS = { safari: 16.4, chrome: 111, firefox: 115 };

const compatData = createRequire(import.meta.url)("@mdn/browser-compat-data");

/** Whether one of MDN's statements says that a version has the feature, with no flag or prefix. */
function covers(statement, version) {
    const isPlain = !statement.flags && !statement.prefix && !statement.alternative_name;
    const added = parseFloat(String(statement.version_added).replace("≤", ""));
    return isPlain && added <= version;
}

function isInAllBrowsers(feature) {
    return Object.entries(OLDEST_BROWSERS).every(([browser, version]) => {
        const statements = [feature.__compat.support[browser]].flat();
        return statements.some((statement) => covers(statement, version));
    });
}

/** The web's static members that are too new, such as `AbortSignal.any`. MDN lists them under names that tscompat does not try. */
const NEWER_STATICS = Object.entries(compatData.api).flatMap(([object, members]) =>
    Object.keys(members)
        .filter((name) => name.endsWith("_static") && !isInAllBrowsers(members[name]))
        .map((name) => ({ object, property: name.replace("_static", ""), message: "The oldest browsers lack it." })),
);

/** The window's members that are too new, such as `requestIdleCallback`. tscompat sees them only after `window.`. */
export const NEWER_GLOBALS = Object.entries(compatData.api.Window)
    .filter(([name, feature]) => name !== "__compat" && !isInAllBrowsers(feature))
    .map(([name]) => ({ name, message: "The oldest browsers lack it." }));

const browserslist = Object.entries(OLDEST_BROWSERS).map((entry) => entry.join(" "));

/** Babylon's Observable is not the web's, and WebGPU's classes are reached only in a browser that has them. */
const unchecked = ["Observable", ...Object.keys(compatData.api).filter((name) => name.startsWith("GPU"))];

/** es-x checks the language, which all three have up to ES2023. tscompat checks the web's classes and their members, by type. */
export const oldestBrowsersConfig = {
    plugins: { "es-x": esX, tscompat },
    settings: { polyfills: unchecked },
    rules: {
        ...esX.configs["flat/restrict-to-es2023"].rules,
        ...esX.configs["flat/no-new-in-esnext"].rules,
        // Where it is unknown, one such expression makes a game's whole bundle a syntax error.
        "es-x/no-regexp-lookbehind-assertions": "error",
        "tscompat/tscompat": ["error", { browserslist }],
        "no-restricted-properties": ["error", ...NEWER_STATICS],
        "no-restricted-globals": ["error", ...NEWER_GLOBALS],
    },
};
