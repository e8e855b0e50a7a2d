import { expose } from "comlink";
import type { Lattice } from "../core/heightfield/lattice.js";
import { encodeSweep, sweepShadows, type Sun, type Sweep, type SweepGrid } from "../core/light/sweep.js";
import { assembleLevel, type SweepLevel } from "../core/light/sweepLevels.js";
import { moved } from "./messages.js";

/** The static shadow for one sun, with its levels from coarse to fine. */
export interface SweepImages {
    /** The heights that the encoded ceilings run between. */
    low: number;
    high: number;
    levels: (Omit<SweepGrid, "heights"> & { pixels: Uint8Array })[];
}

/** Heights, by the key of their tile. */
export type SweepTiles = Record<string, Float32Array>;

const api = {
    /** The tiles are moved here and back. So a turning sun copies no heights, and none are lost when an idle worker ends. */
    sweep(lattice: Lattice, levels: SweepLevel[], sun: Sun, tiles: SweepTiles): SweepImages & { tiles: SweepTiles } {
        const sweeps: Sweep[] = [];
        let low = Infinity;
        let high = -Infinity;
        for (const level of levels) {
            const grid = assembleLevel(lattice, level, (key) => tiles[key]);
            for (let at = 0; at < grid.heights.length; at++) {
                if (grid.heights[at] < low) low = grid.heights[at];
                if (grid.heights[at] > high) high = grid.heights[at];
            }
            sweeps.push(sweepShadows(grid, sun, sweeps.at(-1)));
        }
        // The room at the top is for a sun that has set, which leaves everything in shadow.
        [low, high] = low <= high ? [low, high + (sun.y > 0 ? 1 : 1e5)] : [0, 1];
        const images = sweeps.map((sweep) => ({ ...sweep.grid, heights: undefined, pixels: encodeSweep(sweep, sun, low, high) }));
        return moved({ low, high, levels: images, tiles });
    },
};

export type SweepWorker = typeof api;

expose(api);
