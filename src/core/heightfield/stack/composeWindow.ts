// The stack of a heightfield: the source, the layers under the sculpting, the sculpting, and the layers over it. Only some workers
// and the features' plugin import this file, so that a game without features does not download the layers' code.
import { withEdits, type HeightEdits } from "../heightEdits.js";
import type { Lattice, SampleWindow } from "../lattice.js";
import { applyLayers } from "../layers/applyLayers.js";
import type { StackedLayers } from "../layers/heightLayer.js";

/**
 * Lays the whole stack over the source's heights in a window, in place, and returns them.
 * It sets `levelled` to 1 for each sample that a bed has moved.
 */
export function composeWindow(
    heights: Float32Array,
    area: SampleWindow,
    lattice: Lattice,
    edits: HeightEdits | undefined,
    layers: StackedLayers | undefined,
    levelled?: Uint8Array,
): Float32Array {
    if (layers?.underSculpting.length) applyLayers(heights, area, lattice, layers.underSculpting, levelled);
    withEdits(heights, area, edits);
    if (layers?.overSculpting.length) applyLayers(heights, area, lattice, layers.overSculpting, levelled);
    return heights;
}
