// Patterns that repeat, over a square from 0 to 1.
import { ease, hash, HASH_TO_UNIT } from "../../../core/generation/arithmetic.js";
import { lerp } from "../arithmetic.js";

export type Pattern = (u: number, v: number) => number;

function randomGrid(count: number, seed: number): Float32Array {
    return Float32Array.from({ length: count }, (_, index) => 2 * HASH_TO_UNIT * hash(index, seed, seed));
}

/** Smooth noise from -1 to 1, with this many features across and down. Both are powers of two. */
export function createNoise(columns: number, rows: number, seed: number): Pattern {
    const values = randomGrid(columns * rows, seed);
    return (u, v) => {
        const column = Math.floor(u * columns);
        const row = Math.floor(v * rows);
        const across = ease(u * columns - column);
        const left = column & (columns - 1);
        const right = (column + 1) & (columns - 1);
        const top = (row & (rows - 1)) * columns;
        const bottom = ((row + 1) & (rows - 1)) * columns;
        const upper = lerp(values[top + left], values[top + right], across);
        return lerp(upper, lerp(values[bottom + left], values[bottom + right], across), ease(v * rows - row));
    };
}

/** Three octaves of noise, from about -1 to 1. */
export function createRoughNoise(columns: number, rows: number, seed: number): Pattern {
    const coarse = createNoise(columns, rows, seed);
    const middle = createNoise(2 * columns, 2 * rows, seed + 100);
    const fine = createNoise(4 * columns, 4 * rows, seed + 200);
    return (u, v) => 0.7 * coarse(u, v) + 0.45 * middle(u + 0.31, v + 0.17) + 0.3 * fine(u + 0.73, v + 0.59);
}

/** A mosaic of plates: Worley's cellular noise. `read` sets the other members. */
export class Plates {
    /** About 0 in the crack between two plates, and up to 1 in the middle of one. */
    public inside = 0;
    /** A number from -1 to 1 that is the same all over a plate. */
    public shade = 0;
    private readonly _offsets: Float32Array;

    public constructor(
        private readonly _columns: number,
        private readonly _rows: number,
        seed: number,
    ) {
        this._offsets = randomGrid(3 * _columns * _rows, seed);
    }

    public read(u: number, v: number): void {
        const x = (u + 1) * this._columns;
        const y = (v + 1) * this._rows;
        let nearest = Infinity;
        let second = Infinity;
        for (let row = (y | 0) - 1; row <= (y | 0) + 1; row++) {
            for (let column = (x | 0) - 1; column <= (x | 0) + 1; column++) {
                const at = 3 * ((row % this._rows) * this._columns + (column % this._columns));
                const awayX = column + 0.5 + 0.45 * this._offsets[at] - x;
                const awayY = row + 0.5 + 0.45 * this._offsets[at + 1] - y;
                const squared = awayX * awayX + awayY * awayY;
                second = Math.min(second, Math.max(squared, nearest));
                if (squared >= nearest) continue;
                nearest = squared;
                this.shade = this._offsets[at + 2];
            }
        }
        this.inside = Math.sqrt(second) - Math.sqrt(nearest);
    }
}
