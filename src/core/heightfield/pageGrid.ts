import type { Area } from "../soil/soilPlan.js";
import type { Lattice, SampleWindow, Square } from "./lattice.js";
import { PAGE_GUTTER, PAGE_TEXELS, SOIL_GUTTER, SOIL_TEXELS } from "./levels.js";

/** For each texel along one axis, the entry before it and how far it lies towards the next. */
export interface Taps {
    index: Int32Array;
    weight: Float32Array;
}

/** Square texels laid over a node, with a gutter, and their relation to a window of samples. */
export class PageGrid {
    /** Texels along a side, gutters included. */
    public readonly size: number;
    /** Lattice cells covered by a texel; below 1 where the page is finer than the heights. */
    public readonly cellsPerTexel: number;

    public constructor(
        public readonly lattice: Lattice,
        public readonly square: Square,
        texels: number,
        public readonly gutter: number,
    ) {
        this.size = texels + 2 * gutter;
        this.cellsPerTexel = square.size / texels;
    }

    /** Metres along x and z of the centre of a texel. */
    public x(texel: number): number {
        return this.lattice.originX + this._cell(this.square.column, texel) * this.lattice.cellX;
    }

    public z(texel: number): number {
        return this.lattice.originZ + this._cell(this.square.row, texel) * this.lattice.cellZ;
    }

    public get area(): Area {
        const cells = this.size * this.cellsPerTexel;
        return { x: this.x(-0.5), z: this.z(-0.5), width: cells * this.lattice.cellX, depth: cells * this.lattice.cellZ };
    }

    /** Taps into values held at the window's samples or, with `atCells`, at the centres of its cells; moved by so many lattice cells. */
    public taps(samples: SampleWindow, atCells: boolean, shiftX = 0, shiftZ = 0): [Taps, Taps] {
        const along = (start: number, indices: Float64Array): Taps => {
            const last = indices.length - (atCells ? 2 : 1);
            const taps = { index: new Int32Array(this.size), weight: new Float32Array(this.size) };
            for (let texel = 0; texel < this.size; texel++) {
                const steps = (this._cell(start, texel) - indices[0]) / samples.stride - (atCells ? 0.5 : 0);
                const position = Math.min(Math.max(steps, 0), last);
                taps.index[texel] = Math.floor(position);
                taps.weight[texel] = position - Math.floor(position);
            }
            return taps;
        };
        return [along(this.square.column + shiftX, samples.columns), along(this.square.row + shiftZ, samples.rows)];
    }

    private _cell(start: number, texel: number): number {
        return start + (texel + 0.5 - this.gutter) * this.cellsPerTexel;
    }
}

export type PageKind = "surface" | "soil";

export function pageGridFor(kind: PageKind, lattice: Lattice, square: Square): PageGrid {
    return kind === "soil"
        ? new PageGrid(lattice, square, SOIL_TEXELS, SOIL_GUTTER)
        : new PageGrid(lattice, square, PAGE_TEXELS, PAGE_GUTTER);
}

/** Bilinear resampling of a field that is `across` values wide. */
export function resample(
    field: Float32Array | Uint8Array,
    across: number,
    [alongX, alongZ]: [Taps, Taps],
    result: Float32Array = new Float32Array(alongX.index.length * alongZ.index.length),
): Float32Array {
    const size = alongX.index.length;
    const { index, weight } = alongX;
    // Often each texel lies on an entry of its own.
    const isCopy = size > 1 && index.every((entry, texel) => weight[texel] === 0 && entry === index[0] + texel);
    for (let row = 0, to = 0; row < alongZ.index.length; row++, to += size) {
        const from = across * alongZ.index[row];
        const v = alongZ.weight[row];
        if (isCopy && v === 0) result.set(field.subarray(from + index[0], from + index[0] + size), to);
        else blendRows(field, from, v > 0 ? across : 0, v, alongX, result, to);
    }
    return result;
}

/** Blends the row at `from` with the one that starts `below` entries later, which has the weight `v`. */
function blendRows(
    field: Float32Array | Uint8Array,
    from: number,
    below: number,
    v: number,
    { index, weight }: Taps,
    result: Float32Array,
    to: number,
): void {
    for (let column = 0; column < index.length; column++) {
        const u = weight[column];
        const left = from + index[column];
        const right = u > 0 ? left + 1 : left;
        const near = field[left] + u * (field[right] - field[left]);
        const far = field[left + below] + u * (field[right + below] - field[left + below]);
        result[to + column] = near + v * (far - near);
    }
}
