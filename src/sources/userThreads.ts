// The three ways in which a user's generator gets into workers.
import { describe } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import { IS_NODE, type Thread } from "../workers/threads.js";
import { loadWorkerAsync, usesFiles, type WorkerName, type WorkerOptions } from "../workers/workerScripts.js";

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
    if (createWorker) return createWorker;
    if (code === undefined) return loadWorkerAsync(worker, options);
    if (usesFiles(options)) {
        throw new TerrainError(
            `The ${name} function travels as text, which a worker from workersUrl cannot run: give ${name}Module or createWorker instead.`,
        );
    }
    return loadWorkerAsync(worker, options, `self.terrainGenerator = ${expressionOf(name, code)};\n`);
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
    const isMethod = /^(?!function\b|async\b)[\w$]+\s*\(/.test(text);
    return isMethod ? `Object.values({ ${text}\n})[0]` : `(${text}\n)`;
}
