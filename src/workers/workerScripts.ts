// Where a worker's code comes from: text that the library embeds, or a file that the site hosts.
import comlink from "./embedded/comlink.js";
import EMBEDDED from "./embedded/index.js";
import { IS_NODE, startBlobThread, type Thread } from "./threads.js";

export interface WorkerOptions {
    /**
     * The URL of a folder of your own site that holds a copy of the package's dist/worker-files, for a Content Security Policy that
     * forbids `blob:` workers. Default: workers start from embedded text. Node ignores it.
     */
    workersUrl?: string | URL;
}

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
    const text = prelude + comlink + (await EMBEDDED[name]()).default;
    const start = IS_NODE ? (await import("./nodeThread.js")).startNodeThread : startBlobThread;
    return () => start(text);
}
