// What lies over a heightfield's source. This file holds types alone, since the base must not download the layers' code.
import type { HeightEdits, SampleRange } from "../heightEdits.js";
import type { SampleWindow, Samples } from "../lattice.js";
import type { StackedLayers } from "../layers/heightLayer.js";

/** What a job lays over the source's heights. The main thread still needs both, so they are in Maps, which `moved` copies. */
export interface Overlay {
    edits?: HeightEdits;
    layers?: Map<"layers", StackedLayers>;
}

/** The layers of the movable features, as their plugin gives them to a field. */
export interface FieldLayers {
    /** Those that can change a sample in the window; undefined if there are none. */
    over(area: SampleWindow): StackedLayers | undefined;
    /** Takes out of a job what its worker has kept from earlier ones. The job must then be sent at once. */
    slimFor(worker: object, job: Overlay): void;
    /** Lays the whole stack over the source's heights, in place. */
    compose(heights: Float32Array, area: SampleWindow): void;
    /** Lays those under the sculpting over the source's heights, in place. */
    layUnderSculpting(heights: Float32Array, area: SampleWindow): void;
    /** Shows them again in a range where the field has just laid the sculpting straight over the source. */
    layAgain(range: SampleRange): void;
    /** A bed has none of the source's terraces to hide, and none of the traces of its erosion. */
    clearBeds(samples: Samples, area: SampleWindow): void;
}
