// Starts a worker in Node. No browser downloads this module.
import type { Thread } from "./threads.js";

/** Gives a Node thread the globals of a browser's worker. */
const NODE_PRELUDE = `{
    const { parentPort } = process.getBuiltinModule("node:worker_threads");
    globalThis.self = globalThis;
    for (const name of ["postMessage", "addEventListener", "removeEventListener"]) self[name] = parentPort[name].bind(parentPort);
}`;

export function startNodeThread(script: string): Thread {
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
