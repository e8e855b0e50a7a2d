import type { TerrainSystem } from "../src/index.js";
import { ScatterPlugin } from "../src/plugins/scatter/scatter.js";
import type { Stage } from "./stage.js";

/** Returns a function that gives the milliseconds spent in gathering objects for passes since it was last called. */
export function timeGathering(terrain: TerrainSystem): () => number {
    const scatter = terrain.use(ScatterPlugin)["_renderer"]!;
    const gather = scatter["_gather"];
    let total = 0;
    scatter["_gather"] = (...values): void => {
        const start = performance.now();
        gather.apply(scatter, values);
        total += performance.now() - start;
    };
    return () => {
        const time = total;
        total = 0;
        return time;
    };
}

/**
 * Keeps all later draws and clears from the GPU. Rendering in software takes the main thread's core and empties its caches, which
 * a real GPU does not.
 */
export function stopDrawing({ canvas }: Stage): void {
    const skip = (): void => {};
    Object.assign(canvas.getContext("webgl2")!, {
        clear: skip,
        drawArrays: skip,
        drawElements: skip,
        drawElementsInstanced: skip,
    });
}
