import { TerrainError } from "./terrainError.js";

/** Waits for a WebAssembly module, and names the usual reason why one is refused. */
export async function startWasmAsync(ready: Promise<unknown>, subject: string): Promise<void> {
    try {
        await ready;
    } catch (error) {
        throw TerrainError.From(error, `${subject} did not start; a Content Security Policy must allow 'wasm-unsafe-eval'`);
    }
}
