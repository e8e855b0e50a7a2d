// Works out the heights that a field keeps in memory. It runs in a worker, and for the few tiles under a brush on the main thread.
import { windowOf, withEdits, type HeightEdits, type SampleRange } from "../../../core/heightfield/heightEdits.js";
import type { Lattice } from "../../../core/heightfield/lattice.js";
import type { StackedLayers } from "../../../core/heightfield/layers/heightLayer.js";
import { composeWindow } from "../../../core/heightfield/stack/composeWindow.js";

export interface TileJob {
    range: SampleRange;
    edits: HeightEdits;
    layers: StackedLayers | undefined;
}

/** The samples of all the tiles follow each other in one array, since each buffer of a message has a cost of its own. */
export interface ComposedTiles {
    heights: Float32Array;
    /** 1 for each sample that a bed has moved. */
    levelled: Uint8Array;
    /** For each tile, 1 if the layers have changed any of its heights. */
    hasLayers: Uint8Array;
}

export function countSamples({ left, right, near, far }: SampleRange): number {
    return (right - left + 1) * (far - near + 1);
}

/** `heights` holds the source's, and becomes the result's. */
export function composeTiles(lattice: Lattice, tiles: readonly TileJob[], heights: Float32Array): ComposedTiles {
    const levelled = new Uint8Array(heights.length);
    const hasLayers = new Uint8Array(tiles.length);
    let start = 0;
    tiles.forEach(({ range, edits, layers }, index) => {
        const end = start + countSamples(range);
        const area = windowOf(range);
        const sculpted = withEdits(heights.slice(start, end), area, edits);
        const composed = composeWindow(heights.subarray(start, end), area, lattice, edits, layers, levelled.subarray(start, end));
        hasLayers[index] = Number(composed.some((height, at) => !Object.is(height, sculpted[at])));
        start = end;
    });
    return { heights, levelled, hasLayers };
}
