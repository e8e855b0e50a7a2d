import type { Lattice, SampleWindow } from "../lattice.js";
import type { HeightLayer } from "./heightLayer.js";

/** Lays layers over a window's heights, in place and in order. Sets `levelled` to 1 for each sample that a bed has moved. */
export declare function applyLayers(
    heights: Float32Array,
    area: SampleWindow,
    lattice: Lattice,
    layers: readonly HeightLayer[],
    levelled?: Uint8Array,
): void;
