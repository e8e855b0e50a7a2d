// Bundles the library as one classic script, in which every import from Babylon reads the global BABYLON.
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

const OPTIONS = { entryPoints: ["src/script.ts"], bundle: true, target: "es2022", write: false, legalComments: "none" };

/** The names that the script takes from Babylon, and the modules that it imports only for their side effects. */
export async function listBabylonImports() {
    const { outputFiles } = await build({ ...OPTIONS, format: "esm", external: ["@babylonjs/core/*"] });
    const { text } = outputFiles[0];
    const lists = [...text.matchAll(/^import \{([^}]+)\} from "@babylonjs\/core\//gm)].flatMap(([, list]) => list.split(","));
    const names = new Set(lists.map((entry) => entry.trim().split(" ")[0]));
    const effects = new Set([...text.matchAll(/^import "@babylonjs\/core\/(.+)";/gm)].map(([, path]) => path));
    return { names: [...names].sort(), effects: [...effects].sort() };
}

/** Runs in the page, before anything reads BABYLON. */
function checkBabylon(oldest, names) {
    const fail = (reason) => {
        throw new Error(`babylon.terrain.js needs Babylon.js ${oldest} or later as the global BABYLON, but ${reason}.`);
    };
    const { BABYLON } = globalThis;
    const version = BABYLON?.Engine?.Version;
    if (!version) fail("there is none: load babylon.js first");
    if (version.localeCompare(oldest, "en", { numeric: true }) < 0) fail(`this is ${version}`);
    const missing = names.filter((name) => BABYLON[name] === undefined);
    if (missing.length > 0) fail(`this ${version} has no ${missing.join(", ")}`);
}

export async function bundleScript(outfile) {
    const { version, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
    const { names } = await listBabylonImports();
    const contents = [
        `(${checkBabylon})(${JSON.stringify(/[\d.]+/.exec(peerDependencies["@babylonjs/core"])[0])}, ${JSON.stringify(names)});`,
        `export const { ${names} } = BABYLON;`,
    ].join("\n");
    const setup = (plugin) => {
        plugin.onResolve({ filter: /^@babylonjs\/core\// }, () => ({ path: "BABYLON", namespace: "global" }));
        plugin.onLoad({ filter: /./, namespace: "global" }, () => ({ contents }));
    };
    const { outputFiles, metafile } = await build({
        ...OPTIONS,
        format: "iife",
        globalName: "library",
        minify: true,
        metafile: true,
        plugins: [{ name: "global Babylon", setup }],
    });
    // esbuild leaves regular expressions as they are written.
    const code = outputFiles[0].text.replace(/[^\0-~]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`);
    const stamp = createHash("sha256").update(code).digest("hex").slice(0, 12);
    // A second load of the same build keeps the first one's classes, so that `instanceof` holds for what was made before.
    const script = `/*! babylon-terrain-system ${version}, MIT licence. THIRD-PARTY-NOTICES.txt, beside this file, has the licences of what it bundles. */
if (globalThis.BABYLON_TERRAIN?._build !== "${stamp}") (() => {
${code}globalThis.BABYLON_TERRAIN = Object.defineProperty({ ...library }, "_build", { value: "${stamp}" });
})();
`;
    mkdirSync(dirname(outfile), { recursive: true });
    writeFileSync(outfile, script);
    return { metafile };
}
