// A user's generator, as a worker sees it. `name` is that of the option which takes the function.
import { expose } from "comlink";
import { TerrainError } from "../core/terrainError.js";
import type { ServingMessage } from "./messages.js";

export function startServing(api: object): void {
    expose(api);
    postMessage({ isServing: true } satisfies ServingMessage);
}

export async function importFunctionAsync<Code>(name: string, url: string): Promise<Code> {
    let module: Record<string, unknown>;
    try {
        module = await import(/* webpackIgnore: true */ /* @vite-ignore */ url);
    } catch (error) {
        throw TerrainError.From(error, `The ${name} module ${url} could not be loaded`);
    }
    const code = module[name] ?? module.default;
    if (typeof code !== "function") throw new TerrainError(`The ${name} module ${url} must export a function named "${name}".`);
    return code as Code;
}

export function explainThrow(name: string, place: number[], error: unknown): TerrainError {
    const advice =
        error instanceof ReferenceError
            ? " It runs in a worker, so it cannot capture a variable, an import or `this` from outside itself: pass values in `params`."
            : "";
    return new TerrainError(`The ${name} function threw at (${place.join(", ")}): ${String(error)}.${advice}`);
}
