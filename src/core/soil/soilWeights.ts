import { BLOCK_PLACES, createValues, type PlaceBlock } from "./placeBlock.js";

/** How much of each place in a block each soil takes. Soils are laid from the top down, on what is still uncovered. */
export class SoilWeights {
    /** The first `count` entries are the soils present. */
    public readonly ids: number[] = [];
    /** For each of those soils in turn, `BLOCK_PLACES` weights. */
    public readonly weights: Float64Array;
    public count = 0;
    public readonly uncovered = createValues();
    /** Nothing laid from now on could show if this is 0. Paint and maps may leave it too high. */
    public uncoveredPlaces = 0;

    /** `soilCount` is the number of soils that the terrain has. */
    public constructor(
        public readonly block: PlaceBlock,
        public readonly soilCount: number,
    ) {
        this.weights = new Float64Array(soilCount * BLOCK_PLACES);
    }

    public clear(): void {
        this.count = 0;
        this.uncoveredPlaces = this.block.count;
        fill(this.uncovered, this.block.count, 1);
    }

    /** Where a soil's weights start. A soil that is new to the block has none yet. */
    public startOf(soil: number): number {
        let index = 0;
        while (index < this.count && this.ids[index] !== soil) index++;
        const start = index * BLOCK_PLACES;
        if (index === this.count) {
            this.ids[this.count++] = soil;
            fill(this.weights, this.block.count, 0, start);
        }
        return start;
    }

    /** Covers `strength` of what is uncovered, times each entry of `shares`, at the first `count` of the listed `places`. */
    public cover(soil: number, strength: number, shares = WHOLE, places = EVERY_PLACE, count = this.block.count): void {
        if (strength <= 0 || count === 0 || this.uncoveredPlaces === 0) return;
        const { uncovered, weights } = this;
        const start = this.startOf(soil);
        let finished = 0;
        for (let index = 0; index < count; index++) {
            const place = places[index];
            const before = uncovered[place];
            if (before === 0) continue;
            const weight = before * strength * shares[index];
            weights[start + place] += weight;
            uncovered[place] = before - weight;
            if (weight === before) finished++;
        }
        this.uncoveredPlaces -= finished;
    }
}

/** A share of 1 at every place. */
export const WHOLE = createValues().fill(1);
export const EVERY_PLACE: Int32Array = Int32Array.from(WHOLE.keys());

/** For a single place a loop is much faster than the array's own method, and for a whole block it is slower. */
export function fill(values: Float64Array, count: number, value: number, start = 0): void {
    if (count === 1) values[start] = value;
    else values.fill(value, start, start + count);
}
