// Starts a worker in a browser or in Node. Node's modules are reached through `process`, not imported, so that bundlers
// need no setting for them.

/** What the pool needs of a worker. */
export interface Thread {
    postMessage(message: unknown, transfer?: Transferable[]): void;
    addEventListener(type: string, listener: EventListenerOrEventListenerObject): void;
    removeEventListener(type: string, listener: EventListenerOrEventListenerObject): void;
    terminate(): void;
    /** In Node, whether the thread keeps the process running. */
    keepAlive?(keep: boolean): void;
    /** What to check if it fails to start, since a browser then says nothing of why. */
    advice?: string;
}

export const IS_NODE = typeof Worker === "undefined";

/** Gives a Node thread the globals of a browser's worker. */
const NODE_PRELUDE = `{
    const { parentPort } = process.getBuiltinModule("node:worker_threads");
    globalThis.self = globalThis;
    for (const name of ["postMessage", "addEventListener", "removeEventListener"]) self[name] = parentPort[name].bind(parentPort);
}`;

export function countCores(): number {
    return IS_NODE ? process.getBuiltinModule("node:os").availableParallelism() : navigator.hardwareConcurrency;
}

export function startThread(script: string): Thread {
    if (IS_NODE) return startNodeThread(script);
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

function startNodeThread(script: string): Thread {
    const threads = process.getBuiltinModule("node:worker_threads");
    const worker = new threads.Worker(`${NODE_PRELUDE}\n${script}`, { eval: true, execArgv: [] });
    const listeners = new Map<unknown, string>();
    const dispatch = (type: string, event: object): void => {
        for (const [listener, wanted] of listeners) if (wanted === type) (listener as (event: object) => void)(event);
    };
    worker.on("message", (data: unknown) => dispatch("message", { data }));
    worker.on("error", (error: unknown) => dispatch("error", { message: String(error) }));
    worker.on("exit", (code) => dispatch("error", { message: `it exited with code ${code}` }));
    return {
        postMessage: (message, transfer) => worker.postMessage(message, transfer as ArrayBuffer[]),
        addEventListener: (type, listener) => listeners.set(listener, type),
        removeEventListener: (_, listener) => listeners.delete(listener),
        terminate: () => void worker.terminate(),
        keepAlive: (keep) => (keep ? worker.ref() : worker.unref()),
    };
}
