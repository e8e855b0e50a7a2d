import { expose } from "comlink";
import { erode, type ErosionGrid, type ErosionOptions } from "../../core/generation/erosion.js";
import { moved } from "../../workers/messages.js";

const api = {
    erode(grid: ErosionGrid, options: ErosionOptions): Float32Array {
        erode(grid, options);
        return moved(grid.heights);
    },
};

export type ErosionWorker = typeof api;

expose(api);
