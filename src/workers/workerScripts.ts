// Where a worker's code comes from: text that the library embeds, or a file that the site hosts.
import { IS_NODE, startBlobThread, type Thread } from "./threads.js";

export interface WorkerOptions {
    /**
     * The URL of a folder of your own site that holds a copy of the package's dist/worker-files, for a Content Security Policy that
     * forbids `blob:` workers. Default: workers start from embedded text. Node ignores it.
     */
    workersUrl?: string | URL;
}

const EMBEDDED = {
    asc: () => import("./embedded/asc.js"),
    edit: () => import("./embedded/edit.js"),
    exr: () => import("./embedded/exr.js"),
    geotiff: () => import("./embedded/geotiff.js"),
    heightmap: () => import("./embedded/heightmap.js"),
    hgt: () => import("./embedded/hgt.js"),
    hierarchy: () => import("./embedded/hierarchy.js"),
    jpeg: () => import("./embedded/jpeg.js"),
    jpegImage: () => import("./embedded/jpegImage.js"),
    mesh: () => import("./embedded/mesh.js"),
    painter: () => import("./embedded/painter.js"),
    procedural: () => import("./embedded/procedural.js"),
    raw: () => import("./embedded/raw.js"),
    soil: () => import("./embedded/soil.js"),
    sweep: () => import("./embedded/sweep.js"),
    tiles: () => import("./embedded/tiles.js"),
    voxel: () => import("./embedded/voxel.js"),
    webpImage: () => import("./embedded/webpImage.js"),
};

export type WorkerName = keyof typeof EMBEDDED;

export function usesFiles({ workersUrl }: WorkerOptions): boolean {
    return workersUrl !== undefined && !IS_NODE;
}

/** `prelude` runs before an embedded script. */
export async function loadWorkerAsync(name: WorkerName, options: WorkerOptions, prelude = ""): Promise<() => Thread> {
    if (usesFiles(options)) {
        const { findWorkerFile } = await import("./workerFiles.js");
        return findWorkerFile(name, options.workersUrl);
    }
    const text = prelude + (await EMBEDDED[name]()).default;
    const start = IS_NODE ? (await import("./nodeThread.js")).startNodeThread : startBlobThread;
    return () => start(text);
}
