// What a worker is, in a browser or in Node, and how a browser starts one from text. Node's modules are reached through
// `process`, not imported, so that bundlers need no setting for them.

/** The part of a worker's interface that a pool uses. */
export interface Thread {
    postMessage(message: unknown, transfer?: Transferable[]): void;
    addEventListener(type: string, listener: EventListenerOrEventListenerObject): void;
    removeEventListener(type: string, listener: EventListenerOrEventListenerObject): void;
    terminate(): void;
    /** In Node, whether the thread keeps the process running. */
    keepAlive?(keep: boolean): void;
    /** Advice for the error if it fails to start, since a browser gives no reason. */
    advice?: string;
}

export const IS_NODE = typeof Worker === "undefined";

let cores: number | undefined;

export function countCores(): number {
    cores ??= IS_NODE ? process.getBuiltinModule("node:os").availableParallelism() : navigator.hardwareConcurrency;
    return cores;
}

export function startBlobThread(script: string): Thread {
    const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    // Safari reads the blob after the constructor has returned, so the URL stays until the worker has answered or ended.
    const revoke = (): void => URL.revokeObjectURL(url);
    try {
        const worker = new Worker(url, { name: "terrain" });
        for (const type of ["message", "error"]) worker.addEventListener(type, revoke, { once: true });
        return Object.assign(worker, {
            advice: "a Content Security Policy must allow `worker-src blob:`, or else set workersUrl",
            terminate(): void {
                Worker.prototype.terminate.call(worker);
                revoke();
            },
        });
    } catch (error) {
        revoke();
        throw error;
    }
}
