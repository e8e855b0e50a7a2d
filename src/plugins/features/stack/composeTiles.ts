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
    /** For each tile, the farthest that the layers have moved a sample. */
    depths: Float64Array;
}

export function countSamples({ left, right, near, far }: SampleRange): number {
    return (right - left + 1) * (far - near + 1);
}

/** `heights` holds the source's, and becomes the result's. */
export function composeTiles(lattice: Lattice, tiles: readonly TileJob[], heights: Float32Array): ComposedTiles {
    const levelled = new Uint8Array(heights.length);
    const depths = new Float64Array(tiles.length);
    let start = 0;
    tiles.forEach(({ range, edits, layers }, index) => {
        const end = start + countSamples(range);
        const area = windowOf(range);
        const sculpted = withEdits(heights.slice(start, end), area, edits);
        const composed = composeWindow(heights.subarray(start, end), area, lattice, edits, layers, levelled.subarray(start, end));
        depths[index] = greatestDistance(composed, sculpted);
        start = end;
    });
    return { heights, levelled, depths };
}

/** Holes are left out. */
function greatestDistance(a: Float32Array, b: Float32Array): number {
    let greatest = 0;
    for (let at = 0; at < a.length; at++) {
        const distance = Math.abs(a[at] - b[at]);
        if (distance > greatest) greatest = distance;
    }
    return greatest;
}
