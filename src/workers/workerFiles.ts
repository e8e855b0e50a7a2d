// Starts workers from the files that a site hosts under `workersUrl`. Only such a site downloads this module.
import { describe } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import stamp from "./embedded/stamp.js";
import type { Thread } from "./threads.js";
import type { WorkerName } from "./workerScripts.js";

/** Returns what starts the worker. The stamp in the file's name makes a stale copy fail to load, and not misread its jobs. */
export function findWorkerFile(name: WorkerName, workersUrl: unknown): () => Thread {
    const text: unknown = (workersUrl as URL | null)?.href ?? workersUrl;
    const file = parseUrl(text);
    // Browsers start no worker from another origin.
    if (file?.origin !== location.origin)
        throw new TerrainError(`workersUrl must be the URL of a folder on the page's own origin; got ${describe(text)}.`);
    file.pathname = file.pathname.replace(/\/?$/, `/${name}.${stamp}.js`);
    const advice = `${file.href} must be that file of this version's dist/worker-files, and a Content Security Policy must allow it`;
    return () => Object.assign(new Worker(file.href, { name: "terrain" }), { advice });
}

function parseUrl(text: unknown): URL | undefined {
    if (typeof text !== "string") return undefined;
    try {
        return new URL(text, globalThis.document?.baseURI ?? location.href);
    } catch {
        return undefined;
    }
}
