import { expose } from "comlink";
import { encode } from "fast-png";
import { packArray } from "../plugins/saving/format/packedArrays.js";
import { erode, type ErosionGrid, type ErosionOptions } from "../core/generation/erosion.js";
import { moved } from "./messages.js";

const api = {
    erode(grid: ErosionGrid, options: ErosionOptions): Float32Array {
        erode(grid, options);
        return moved(grid.heights);
    },

    encodePng: (data: Uint16Array, width: number, height: number): Uint8Array =>
        moved(encode({ width, height, data, depth: 16, channels: 1 })),

    packArray,
};

export type EditWorker = typeof api;

expose(api);
