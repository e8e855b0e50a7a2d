import type { Ground } from "../core/ground/ground.js";
import { TerrainSource, type SourceContext } from "./terrainSource.js";

/** A grid of samples in the terrain's own space. It never reaches outside the world. */
export interface HeightWindow {
    /** The first sample, which has the least x and z. */
    x: number;
    z: number;
    /** Metres between samples: the cell size for exact ground, and a whole multiple of it for far ground. */
    step: number;
    columns: number;
    rows: number;
}

/**
 * Reads heights in metres, row by row towards +z. `NaN` is a hole.
 * @param window The samples to read.
 * @param signal Aborts when they are no longer wanted.
 * @returns `columns × rows` heights. The terrain copies them, so the array stays yours.
 */
export type ReadHeights = (window: HeightWindow, signal: AbortSignal) => Promise<Float32Array>;

export interface AsyncHeightOptions {
    /** Metres along x, centred on the origin, or `Infinity` for an endless world. */
    width: number;
    /** Metres along z, rounded to whole cells. Default: the width. */
    depth?: number;
    /** Metres between exact samples. It is adjusted so that a whole number of cells spans the width. Default 1. */
    cellSize?: number;
    /** Metres from a camera to which ground is loaded. Default: all of a finite world, and 16 km of an endless one. */
    viewDistance?: number;
    /** Runs on the main thread, at most six calls at a time. A place must always have the same exact height. */
    readAsync: ReadHeights;
}

/** Heights from a server, a database or anywhere else: coarse far away, and exact round each camera and focus. */
export class AsyncHeightSource extends TerrainSource {
    /** @param options The size of the world, and the function that reads its heights. */
    public constructor(public readonly options: AsyncHeightOptions) {
        super();
    }

    /** @internal */
    public override async _openAsync(context: SourceContext): Promise<Ground> {
        const options = { ...this.options };
        const { openAsyncHeightsAsync } = await import("./asyncHeights/openAsyncHeights.js");
        return openAsyncHeightsAsync(options, context);
    }
}
