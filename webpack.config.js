// Builds and serves the demo and the benchmark page. The library itself is compiled by scripts/buildLibrary.js.
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** A page's script only imports its module, so that the pages share their chunks, and Babylon is minified once. */
const page = (script, html) => [`data:text/javascript,import(${encodeURIComponent(JSON.stringify(here(script)))})`, here(html)];

export default (_, { mode }) => ({
    entry: {
        demo: page("playground/demo.ts", "playground/index.html"),
        bench: page("bench/site/bench.js", "bench/site/bench.html"),
    },
    output: { path: here("site"), clean: true },
    devtool: mode === "development" && "eval-cheap-module-source-map",
    cache: { type: "filesystem", cacheDirectory: here(".cache/webpack") },
    resolve: { extensionAlias: { ".js": [".ts", ".js"] } },
    module: {
        rules: [
            {
                test: /\.ts$/,
                loader: "ts-loader",
                // With NodeNext, transpileOnly would emit CommonJS.
                options: {
                    transpileOnly: true,
                    compilerOptions: { module: "ESNext", moduleResolution: "Bundler", noEmit: false },
                },
            },
            { test: /\.html$/, type: "asset/resource", generator: { filename: "[name][ext]" } },
        ],
    },
    // Otherwise each page gets its own copy of a module of which it uses other exports.
    optimization: { splitChunks: { usedExports: false } },
    performance: false,
    stats: "minimal",
    devServer: { host: "localhost", static: false },
});
