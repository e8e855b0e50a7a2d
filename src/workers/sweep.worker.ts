import { expose } from "comlink";
import type { Lattice } from "../core/heightfield/lattice.js";
import { encodeSweep, sweepShadows, type Sun, type Sweep, type SweepGrid } from "../core/light/sweep.js";
import { assembleLevel, tilesOf, type SweepLevel } from "../core/light/sweepLevels.js";
import { moved } from "./messages.js";

/** The static shadow for one sun, with its levels from coarse to fine. */
export interface SweepImages {
    /** The heights that the encoded ceilings run between. */
    low: number;
    high: number;
    levels: (Omit<SweepGrid, "heights"> & { pixels: Uint8Array })[];
}

/** Unlike the builders, this worker keeps its heights, so that a turning sun costs the main thread no copying. */
const tiles = new Map<string, Float32Array>();

const api = {
    /** Forgets all but these levels' tiles, and returns the keys of those that it has. */
    keepOnly(lattice: Lattice, levels: SweepLevel[]): string[] {
        const wanted = new Set(levels.flatMap((level) => tilesOf(lattice, level).map(({ key }) => key)));
        for (const key of tiles.keys()) if (!wanted.has(key)) tiles.delete(key);
        return [...tiles.keys()];
    },

    setTile(key: string, heights: Float32Array): void {
        tiles.set(key, heights);
    },

    sweep(lattice: Lattice, levels: SweepLevel[], sun: Sun): SweepImages {
        const sweeps: Sweep[] = [];
        let [low, high] = [Infinity, -Infinity];
        for (const level of levels) {
            const grid = assembleLevel(lattice, level, (key) => tiles.get(key)!);
            for (let at = 0; at < grid.heights.length; at++) {
                if (grid.heights[at] < low) low = grid.heights[at];
                if (grid.heights[at] > high) high = grid.heights[at];
            }
            sweeps.push(sweepShadows(grid, sun, sweeps.at(-1)));
        }
        // The room at the top is for a sun that has set, which leaves everything in shadow.
        [low, high] = low <= high ? [low, high + (sun.y > 0 ? 1 : 1e5)] : [0, 1];
        const images = sweeps.map((sweep) => ({ ...sweep.grid, heights: undefined, pixels: encodeSweep(sweep, sun, low, high) }));
        return moved({ low, high, levels: images });
    },
};

export type SweepWorker = typeof api;

expose(api);
