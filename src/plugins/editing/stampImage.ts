// Decodes a stamp's heightmap. The stamp brush and the movable stamp share this.
import type { Lattice } from "../../core/heightfield/lattice.js";
import type { HeightmapSource } from "../../sources/heightmapSource.js";
import { readHeightmapAsync } from "../../sources/readHeightmap.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import type { WorkerOptions } from "../../workers/workerScripts.js";

/** A decoded heightmap, in world metres. */
export interface StampImage {
    readonly lattice: Lattice;
    readonly heights: Float32Array;
}

export interface DecodingContext extends Pick<WorkerOptions, "workersUrl"> {
    /** The terrain's lifetime. */
    readonly signal: AbortSignal;
    readonly isRightHanded: boolean;
}

/** By the terrain's lifetime, and then by the source's snapshot. */
const decoded = new WeakMap<AbortSignal, WeakMap<HeightmapSource, StampImage>>();

export function decodingContextOf({ lifetime, origin, node }: TerrainContext): DecodingContext {
    return { signal: lifetime, workersUrl: origin.options.workersUrl, isRightHanded: node.getScene().useRightHandedSystem };
}

/** Decodes the result of `readStampSource`, once for each terrain. */
export async function decodeStampAsync(source: HeightmapSource, context: DecodingContext): Promise<StampImage> {
    const lifetime = context.signal;
    const images = decoded.get(lifetime) ?? new WeakMap<HeightmapSource, StampImage>();
    decoded.set(lifetime, images);
    if (!images.has(source)) {
        lifetime.throwIfAborted();
        const reading = new AbortController();
        const { signal } = reading;
        lifetime.addEventListener("abort", () => reading.abort(), { signal });
        const decoding = readHeightmapAsync(source.input, source.options, { ...context, signal, onProgress() {} });
        const { grid } = await decoding.finally(() => reading.abort());
        // Another call may have decoded it meanwhile, and all its stamps should share one image.
        if (!images.has(source)) images.set(source, { lattice: grid.lattice, heights: grid.samples.heights });
    }
    return images.get(source)!;
}
