// What runs in the features' worker. A solver uses exactly rounded arithmetic alone, so that every machine gets the same result.
import type { Extent } from "../../../core/box.js";
import type { Lattice } from "../../../core/heightfield/lattice.js";
import type { Solution, Solved, Spec } from "./featureKind.js";

/** Exact heights, never a preview. A feature is solved again when any part that it loaded changes. */
export interface ExactGround {
    readonly lattice: Lattice;
    /** Makes the samples under these boxes readable. Each call is a round trip, so ask for many small boxes at once. */
    loadAsync(boxes: readonly Extent[]): Promise<void>;
    isLoaded(column: number, row: number): boolean;
    /** NaN in a hole and off the lattice. Throws if the sample is not loaded. */
    sampleAt(column: number, row: number): number;
    /** The height of the triangles between the samples. */
    heightAt(x: number, z: number): number;
}

export interface Surroundings {
    /** The ground beneath the feature in the list. That of a lake or a river has no river's bed. */
    readonly ground: ExactGround;
    /** The shown features that it may join or cross, which are solved already. They are in the order of the list. */
    readonly neighbours: readonly Solved[];
    /** The rivers that take their level from this one, and are solved after it. */
    readonly tributaries?: readonly Spec[];
}

/** Throws a `TerrainError` only for a spec that no ground could make possible. All else is a warning. */
export type Solver<KindSpec extends Spec = Spec, KindSolution extends Solution = Solution> = (
    spec: KindSpec,
    surroundings: Surroundings,
) => Promise<KindSolution>;
