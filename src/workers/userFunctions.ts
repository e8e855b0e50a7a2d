// A user's generator, as a worker sees it. `name` is that of the option which takes the function.
import { expose } from "comlink";
import { TerrainError } from "../core/terrainError.js";
import type { ServingMessage } from "./messages.js";

export function startServing(api: object): void {
    expose(api);
    postMessage({ isServing: true } satisfies ServingMessage);
}

/** Only for the library's own workers. Each would get other numbers, so chunks, queries and saves would disagree. */
export function forbidRandom(): void {
    Math.random = () => {
        throw new Error("Math.random would give each worker another world, so work from the seed that the function is given");
    };
}

export async function importFunctionAsync<Code>(name: string, url: string): Promise<Code> {
    // The query may hold a key, and the error of a failed import repeats it.
    const withoutQuery = (text: string): string => text.replaceAll(/\?\S+/g, "");
    const title = `The ${name} module ${withoutQuery(url)}`;
    let module: Record<string, unknown>;
    try {
        module = await import(/* webpackIgnore: true */ /* @vite-ignore */ url);
    } catch (error) {
        const { message = String(error) } = Object(error) as Partial<Error>;
        throw new TerrainError(`${title} could not be loaded: ${withoutQuery(message)}`);
    }
    const code = module[name] ?? module.default;
    if (typeof code !== "function") throw new TerrainError(`${title} must export a function named "${name}".`);
    return code as Code;
}

export function explainThrow(name: string, place: number[], error: unknown): TerrainError {
    const advice =
        error instanceof ReferenceError
            ? " It runs in a worker, so it cannot capture a variable, an import or `this` from outside itself: pass values in `params`."
            : "";
    return new TerrainError(`The ${name} function threw at (${place.join(", ")}): ${String(error)}.${advice}`);
}
