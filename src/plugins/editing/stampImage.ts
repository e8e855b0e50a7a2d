// Checks a stamp's options and decodes its heightmap. The stamp brush and the movable stamp share this.
import type { Lattice } from "../../core/heightfield/lattice.js";
import { readPoint } from "../../core/readPoint.js";
import { checkChoice, checkNumber, describe } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import { snapshotOf } from "../../sources/heightmapSnapshot.js";
import { HeightmapSource } from "../../sources/heightmapSource.js";
import { readHeightmapAsync } from "../../sources/readHeightmap.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import type { WorkerOptions } from "../../workers/workerScripts.js";
import type { StampOptions } from "./editOptions.js";
import { STAMP_MODES } from "./modes.js";

export const STAMP_OPTIONS = ["heightmap", "center", "mode", "rotation", "hardness"];

/** A decoded heightmap, in world metres. */
export interface StampImage {
    readonly lattice: Lattice;
    readonly heights: Float32Array;
}

export type StampPlacing = Required<Omit<StampOptions, "heightmap">>;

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

/** Checks and copies all the options but the heightmap. */
export function readStampPlacing(options: StampOptions): StampPlacing {
    const { mode = "add", rotation = 0, hardness = 0.8 } = options;
    checkChoice("mode", mode, STAMP_MODES);
    checkNumber("rotation", rotation, -1e6, 1e6);
    checkNumber("hardness", hardness, 0, 1);
    return { mode, rotation, hardness, center: readPoint("center", options.center) };
}

/** Checks the option `heightmap`, and returns a copy of it as it is now. */
export function readStampSource(heightmap: unknown): HeightmapSource {
    if (!(heightmap instanceof HeightmapSource))
        throw new TerrainError(`heightmap must be a HeightmapSource; got ${describe(heightmap)}.`);
    if (heightmap.options.offsets !== undefined)
        throw new TerrainError("A stamp changes heights alone, so its heightmap cannot have offsets.");
    if (heightmap.options.cellSize !== undefined)
        throw new TerrainError("A stamp is as fine as the terrain's cells: give cellSize to the terrain's source instead.");
    return snapshotOf(heightmap);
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
