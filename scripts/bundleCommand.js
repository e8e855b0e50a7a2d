import { build } from "esbuild";
import { readFileSync } from "node:fs";
import { basename } from "node:path";

/** The Draco decoder is CommonJS, and expects these. */
const PRELUDE = `import { createRequire as createOwnRequire } from "node:module";
const require = createOwnRequire(import.meta.url), __dirname = import.meta.dirname;`;

/**
 * Bundles the command with all that it imports, so that installing the library installs no glTF reader. `sharedWorkers` names the
 * embedded workers that lie in workers/embedded beside `outfile`, which are imported from there.
 */
export function bundleCommand(outfile, sharedWorkers = []) {
    const share = ({ path }) =>
        sharedWorkers.includes(basename(path)) ? { path: `./workers/embedded/${basename(path)}`, external: true } : undefined;
    return build({
        entryPoints: ["src/cli/main.ts"],
        outfile,
        bundle: true,
        platform: "node",
        mainFields: ["module", "main"],
        format: "esm",
        target: "node20",
        minifyWhitespace: true,
        metafile: true,
        loader: { ".wasm": "binary" },
        banner: { js: PRELUDE },
        define: { PACKAGE_VERSION: JSON.stringify(JSON.parse(readFileSync("package.json", "utf8")).version) },
        plugins: [{ name: "share workers", setup: (plugin) => plugin.onResolve({ filter: /\/embedded\/\w+\.js$/ }, share) }],
    });
}
