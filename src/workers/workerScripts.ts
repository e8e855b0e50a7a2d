// Where a worker's code comes from: text that the library embeds, or a file that the site hosts.
import { describe } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import stamp from "./embedded/stamp.js";
import { IS_NODE, startFileThread, startThread, type Thread } from "./threads.js";

export interface WorkerOptions {
    /**
     * The URL of a folder of your own site that holds a copy of the package's dist/worker-files, for a Content Security Policy that
     * forbids `blob:` workers. Default: workers start from embedded text. Node ignores it.
     */
    workersUrl?: string | URL;
}

const EMBEDDED = {
    edit: () => import("./embedded/edit.js"),
    exr: () => import("./embedded/exr.js"),
    geotiff: () => import("./embedded/geotiff.js"),
    heightmap: () => import("./embedded/heightmap.js"),
    hierarchy: () => import("./embedded/hierarchy.js"),
    jpeg: () => import("./embedded/jpeg.js"),
    mesh: () => import("./embedded/mesh.js"),
    painter: () => import("./embedded/painter.js"),
    procedural: () => import("./embedded/procedural.js"),
    soil: () => import("./embedded/soil.js"),
    sweep: () => import("./embedded/sweep.js"),
    tiles: () => import("./embedded/tiles.js"),
    voxel: () => import("./embedded/voxel.js"),
};

export type WorkerName = keyof typeof EMBEDDED;

export function usesFiles({ workersUrl }: WorkerOptions): boolean {
    return workersUrl !== undefined && !IS_NODE;
}

/** `prelude` runs before an embedded script. */
export async function loadWorkerAsync(name: WorkerName, options: WorkerOptions, prelude = ""): Promise<() => Thread> {
    if (usesFiles(options)) {
        const url = fileOf(name, options.workersUrl);
        return () => startFileThread(url);
    }
    const text = prelude + (await EMBEDDED[name]()).default;
    return () => startThread(text);
}

/** The stamp in its name makes a stale copy fail to load, where it would otherwise misread its jobs. */
function fileOf(name: WorkerName, workersUrl: unknown): string {
    const text: unknown = (workersUrl as URL | null)?.href ?? workersUrl;
    const folder =
        typeof text === "string" &&
        URL.canParse(text, location.href) &&
        new URL(text, globalThis.document?.baseURI ?? location.href);
    // Browsers start no worker from another origin.
    if (!folder || folder.origin !== location.origin)
        throw new TerrainError(`workersUrl must be the URL of a folder on the page's own origin; got ${describe(text)}.`);
    folder.pathname = folder.pathname.replace(/\/?$/, `/${name}.${stamp}.js`);
    return folder.href;
}
