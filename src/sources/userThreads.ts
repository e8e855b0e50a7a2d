// The three ways in which a user's generator gets into workers.
import { describe } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import type { ServingMessage } from "../workers/messages.js";
import { IS_NODE, type Thread } from "../workers/threads.js";
import { loadWorkerAsync, usesFiles, type WorkerName, type WorkerOptions } from "../workers/workerScripts.js";

/** Stands for `this` in a function that travels as text. The global object would give NaN, and so a world of holes. */
const NO_THIS = `new Proxy({}, { get(_, key) { throw new ReferenceError("this." + String(key) + " is not defined"); } })`;

export interface UserCode {
    code: unknown;
    module: string | URL | undefined;
    createWorker: (() => Worker) | undefined;
}

export function hasCode({ code, module, createWorker }: UserCode): boolean {
    return (code ?? module ?? createWorker) !== undefined;
}

/** `name` is that of the option which takes the function. */
export async function threadStarterAsync(
    name: string,
    { code, module, createWorker }: UserCode,
    worker: WorkerName,
    options: WorkerOptions,
): Promise<() => Thread> {
    if ([code, module, createWorker].filter((way) => way !== undefined).length > 1) {
        throw new TerrainError(`Give only one of ${name}, ${name}Module and createWorker.`);
    }
    if (module !== undefined && !(typeof module === "string" ? module : (module as URL | null)?.href))
        throw new TerrainError(`${name}Module must be a URL; got ${describe(module)}.`);
    if (createWorker !== undefined) return () => startUserThread(createWorker);
    if (code === undefined) return loadWorkerAsync(worker, options);
    if (usesFiles(options)) {
        throw new TerrainError(
            `The ${name} function travels as text, which a worker from workersUrl cannot run: give ${name}Module or createWorker instead.`,
        );
    }
    const bound = `(function () { return ${expressionOf(name, code)}.bind(this); }).call(${NO_THIS})`;
    return loadWorkerAsync(worker, options, `self.terrainGenerator = ${bound};\n`);
}

/**
 * A worker that awaits something before it serves misses what was sent meanwhile, so that is sent again. It can only be the call
 * that sets the worker up, which all others wait for, and which does no harm twice.
 */
function startUserThread(createWorker: () => Worker): Thread {
    const worker: Thread | undefined = typeof createWorker === "function" ? createWorker() : undefined;
    if (typeof worker?.addEventListener !== "function") {
        worker?.terminate?.();
        throw new TerrainError("createWorker must be a function that returns a new Web Worker each time.");
    }
    let first: unknown;
    worker.addEventListener("message", (event) => {
        const { isServing } = Object((event as MessageEvent).data) as Partial<ServingMessage>;
        if (isServing && first) worker.postMessage(first);
    });
    return {
        postMessage(message, transfer) {
            worker.postMessage(message, transfer);
            first ??= message;
        },
        addEventListener: (type, listener) => worker.addEventListener(type, listener),
        removeEventListener: (type, listener) => worker.removeEventListener(type, listener),
        terminate: () => worker.terminate(),
        keepAlive: (keep) => worker.keepAlive?.(keep),
    };
}

export function absoluteUrl(url: string | URL): string {
    return new URL(url, IS_NODE ? process.getBuiltinModule("node:url").pathToFileURL("./") : location.href).href;
}

/** The source text of a function, as an expression. */
export function expressionOf(name: string, code: unknown): string {
    if (typeof code !== "function") throw new TerrainError(`${name} must be a function; got ${describe(code)}.`);
    const text = String(code);
    if (/\{\s*\[native code\]\s*\}$/.test(text)) {
        throw new TerrainError(
            `The ${name} function is bound or built in, so it has no text to send to a worker: write it out in full.`,
        );
    }
    if (/^(async\s*)?((function|class)(?![\p{IDC}$])|\(|[\p{IDC}$]+\s*=>)/u.test(text)) return `(${text}\n)`;
    // It is a method. A private or computed name would mean nothing elsewhere.
    return `Object.values({ ${text.replace(/^(#|\[.*?\](?=\s*\())/, "_")}\n})[0]`;
}
