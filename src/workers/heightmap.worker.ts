import { expose } from "comlink";
import type { HeightmapOptions } from "../core/formats/options.js";
import { decodePng } from "../core/formats/png.js";
import { rasterFromArray, type Raster } from "../core/formats/raster.js";
import { toHeightGrid } from "../core/formats/toHeightGrid.js";
import { buildChunk, type ChunkJob } from "../core/heightfield/buildChunk.js";
import { prepareGrid, type PreparedGrid } from "../core/heightfield/prepareGrid.js";
import { bakeTouchUp, type TouchUp, type TouchUpJob } from "../core/heightfield/touchUp.js";
import type { ChunkData } from "../core/tree/chunkData.js";
import { moved } from "./messages.js";
import { sendErrorOptions } from "./sendErrorOptions.js";

/** Heights at one of three stages: a PNG file, a user's array, or what another format's decoder made. */
export type HeightmapContent =
    { bytes: Uint8Array; fileName: string } | { heights: Float32Array; columns: number; rows: number } | { raster: Raster };

const api = {
    /** For a PNG that came in an archive or with sidecars. */
    decode(bytes: Uint8Array, fileName: string, options: HeightmapOptions): Raster {
        return moved(decodePng(bytes, fileName, options));
    },

    async prepare(content: HeightmapContent, options: HeightmapOptions, isTopDown: boolean): Promise<PreparedGrid> {
        let raster: Raster;
        if ("bytes" in content) raster = await decodePng(content.bytes, content.fileName, options);
        else raster = "raster" in content ? content.raster : rasterFromArray(content);
        return moved(prepareGrid(toHeightGrid(raster, options), isTopDown));
    },

    buildChunk(job: ChunkJob): ChunkData {
        return moved(buildChunk(job, job.samples!));
    },

    touchUp(job: TouchUpJob): TouchUp {
        return moved(bakeTouchUp(job, job.samples!));
    },
};

export type HeightmapWorker = typeof api;

sendErrorOptions();
expose(api);
