// Bundles and serves the pages that the tests and the benchmark open.
import { build } from "esbuild";
import { rm, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { text } from "node:stream/consumers";

const TYPES = {
    ".js": "text/javascript",
    ".html": "text/html",
    ".json": "application/json",
    ".png": "image/png",
    ".wasm": "application/wasm",
};

/** Bundles `entry` as `page.js` in `outdir`. With `splitting`, what it imports on demand goes into other files. */
export async function bundlePage(entry, outdir, { splitting = true } = {}) {
    await rm(outdir, { recursive: true, force: true });
    await build({
        entryPoints: { page: entry },
        outdir,
        bundle: true,
        splitting,
        format: "esm",
        target: "es2022",
        logLevel: "error",
        external: ["node:*"],
    });
}

/**
 * Serves folders by URL prefix on the loopback address. `/` is an empty page that loads `page.js`, unless a folder has an index.
 * `onPost` takes the text of each POST, which is answered when it resolves.
 */
export async function serveFolders(folders, headers = {}, onPost = () => {}) {
    const server = createServer(async (request, response) => {
        if (request.method === "POST") {
            await onPost(await text(request));
            return response.end();
        }
        const path = decodeURIComponent(new URL(request.url, "http://localhost").pathname);
        const prefix = Object.keys(folders).findLast((start) => path.startsWith(start));
        const file = join(folders[prefix], normalize(`/${path.slice(prefix.length) || "index.html"}`));
        const blank =
            '<!doctype html><link rel="icon" href="data:,"><body style="margin:0"><script type="module" src="page.js"></script>';
        const body = await readFile(file).catch(() => (path === "/" ? blank : undefined));
        response.writeHead(body === undefined ? 404 : 200, {
            "content-type": TYPES[extname(file)] ?? "application/octet-stream",
            ...headers,
        });
        response.end(body);
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    return { origin: `http://127.0.0.1:${server.address().port}`, close: () => (server.close(), server.closeAllConnections()) };
}
