/** Where a heightfield's samples stand: sample (column, row) is at `originX + column * cellX`, `originZ + row * cellZ`. */
export interface Lattice {
    originX: number;
    originZ: number;
    cellX: number;
    cellZ: number;
    /** Index of the first column and row: 0, or -Infinity in an endless world. */
    first: number;
    lastColumn: number;
    lastRow: number;
}

/** A lattice centred on the origin, with samples on its edges. */
export function centredLattice(columns: number, rows: number, width: number, depth: number): Lattice {
    const lastColumn = columns - 1;
    const lastRow = rows - 1;
    return {
        originX: -width / 2,
        originZ: -depth / 2,
        cellX: width / lastColumn,
        cellZ: depth / lastRow,
        first: 0,
        lastColumn,
        lastRow,
    };
}

export function endlessLattice(cell: number): Lattice {
    return { originX: 0, originZ: 0, cellX: cell, cellZ: cell, first: -Infinity, lastColumn: Infinity, lastRow: Infinity };
}

/** A square of cells, which may overhang the lattice. */
export interface Square {
    column: number;
    row: number;
    size: number;
}

/** Every `stride`th sample of a rectangle. Where the lattice ends inside it, the last step is shorter. */
export interface SampleWindow {
    stride: number;
    columns: Float64Array;
    rows: Float64Array;
}

/** The window over a square, with `margin` more steps on each side where the lattice has them. */
export function windowOver(lattice: Lattice, square: Square, stride: number, margin: number): SampleWindow {
    const indices = (start: number, last: number): Float64Array => {
        const from = Math.max(start - margin * stride, lattice.first);
        const to = Math.min(start + square.size + margin * stride, last);
        const result = new Float64Array(Math.ceil((to - from) / stride) + 1);
        for (let step = 0; step < result.length; step++) result[step] = Math.min(from + step * stride, to);
        return result;
    };
    return { stride, columns: indices(square.column, lattice.lastColumn), rows: indices(square.row, lattice.lastRow) };
}

/** What is known at each sample of a window, row by row. */
export interface Samples {
    /** Metres; NaN is a hole. */
    heights: Float32Array;
    /** Added to the heights for shading alone, in units of `smoothingUnit` metres, to hide a file's terraces. */
    smoothing?: Int8Array | Float32Array;
    smoothingUnit?: number;
    /** From erosion, 0 to 255. */
    flow?: Uint8Array;
    sediment?: Uint8Array;
}
