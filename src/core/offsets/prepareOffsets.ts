// Puts an offset heightmap into the form in which it is kept, and measures it. This runs in a worker.
import { centredLattice } from "../heightfield/lattice.js";
import { TerrainError } from "../terrainError.js";
import { GridMeasures, type Measures } from "./gridMeasures.js";
import { OffsetGrid, type OffsetGridData } from "./offsetGrid.js";
import type { StoredOffsets } from "./offsetMap.js";

/** Soils are chosen at the samples, so a map with few is subdivided, up to this many cells and down to edges of a metre. */
const SUBDIVIDED_CELLS = 30_000;
/** Offsets in metres are kept as they are if they have at most this many points, or a quarter as many as the heightmap. */
const FEW_POINTS = 257 ** 2;
/** A greater offset, in metres, is surely a mistake. */
const MAX_OFFSET = 1e7;

export interface PreparedOffsets {
    grid: OffsetGridData;
    /** What a save must hold. It is `grid`, unless that was subdivided. */
    source: OffsetGridData;
    measures: Measures;
}

export function prepareOffsets(given: OffsetGridData): PreparedOffsets {
    const { offsets, samples } = given;
    if (offsets) checkOffsets(offsets);
    const points = offsets?.values instanceof Float32Array ? offsets.columns * offsets.rows : 0;
    const source = points > Math.max(FEW_POINTS, samples.heights.length / 4) ? compact(given) : given;
    const grid = subdivide(source);
    return { grid, source, measures: new GridMeasures(new OffsetGrid(grid)).data };
}

/** Keeps three bytes of each RGBA pixel. */
export function offsetsOfImage(pixels: ArrayLike<number>, columns: number, rows: number, range: number): StoredOffsets {
    const values = new Int8Array(3 * columns * rows);
    for (let from = 0, to = 0; to < values.length; from += 4, to += 3) {
        values[to] = pixels[from] - 128;
        values[to + 1] = pixels[from + 1] - 128;
        values[to + 2] = pixels[from + 2] - 128;
    }
    return { values, channels: 3, unit: range / 127, columns, rows };
}

function checkOffsets({ values, unit }: StoredOffsets): void {
    const greatest = values instanceof Int8Array ? 127 * unit : greatestOf(values);
    if (!Number.isFinite(greatest)) throw new TerrainError("offsets.values must all be finite.");
    if (greatest > MAX_OFFSET) throw new TerrainError(`An offset can be at most ${MAX_OFFSET} m; got ${greatest}.`);
}

function greatestOf(values: StoredOffsets["values"]): number {
    let greatest = 0;
    for (let at = 0; at < values.length; at++) greatest = Math.max(greatest, Math.abs(values[at]));
    return greatest;
}

/** Adds the upward offsets to the heights, in place, and keeps the other two in 16 bits each for every sample. */
function compact(data: OffsetGridData): OffsetGridData {
    const { lattice, samples, isTopDown } = data;
    const grid = new OffsetGrid(data);
    const columns = lattice.lastColumn + 1;
    const rows = lattice.lastRow + 1;
    // With a power of two for a unit, the offsets lose nothing more when they are saved and opened again.
    const unit = 2 ** Math.ceil(Math.log2(Math.max(greatestOf(data.offsets!.values), 1e-6) / 0x7fff));
    const values = new Int16Array(2 * columns * rows);
    const line = new Float32Array(3 * columns);
    for (let row = 0; row < rows; row++) {
        grid.addOffsets({ column: 0, row, stride: 1, across: columns, down: 1 }, line.fill(0));
        const start = (isTopDown ? rows - 1 - row : row) * columns;
        for (let column = 0; column < columns; column++) {
            samples.heights[row * columns + column] += line[3 * column + 1];
            values[2 * (start + column)] = Math.round(line[3 * column] / unit);
            values[2 * (start + column) + 1] = Math.round(line[3 * column + 2] / (isTopDown ? unit : -unit));
        }
    }
    return { ...data, offsets: { values, channels: 2, unit, columns, rows } };
}

/** Divides the cells of a coarse grid. The new samples lie on the old triangles, so the surface stays the same. */
function subdivide(data: OffsetGridData): OffsetGridData {
    const { originX, originZ, cellX, cellZ, lastColumn, lastRow } = data.lattice;
    let parts = 1;
    while (lastColumn * lastRow * (2 * parts) ** 2 <= SUBDIVIDED_CELLS && Math.hypot(cellX, cellZ) / parts > 1) parts *= 2;
    if (parts === 1) return data;
    const across = lastColumn + 1;
    const coarse = new Float32Array(3 * data.samples.heights.length);
    data.samples.heights.forEach((height, sample) => {
        coarse[3 * sample + 1] = height;
    });
    new OffsetGrid(data).addOffsets({ column: 0, row: 0, stride: 1, across, down: lastRow + 1 }, coarse);

    const columns = lastColumn * parts + 1;
    const rows = lastRow * parts + 1;
    const heights = new Float32Array(columns * rows);
    const values = new Float32Array(2 * columns * rows);
    for (let row = 0; row < rows; row++) {
        for (let column = 0; column < columns; column++) {
            const [x, y, z] = interpolate(coarse, across, column / parts, row / parts);
            const point = (data.isTopDown ? rows - 1 - row : row) * columns + column;
            heights[row * columns + column] = y;
            values[2 * point] = x;
            values[2 * point + 1] = data.isTopDown ? z : -z;
        }
    }
    return {
        lattice: centredLattice(columns, rows, -2 * originX, -2 * originZ),
        samples: { heights },
        offsets: { values, channels: 2, unit: 1, columns, rows },
        isTopDown: data.isTopDown,
        subdivision: parts,
    };
}

/** The three numbers at a place on a grid's triangles. A corner that has no weight is not read, since it may be a hole. */
function interpolate(values: Float32Array, across: number, column: number, row: number): number[] {
    const u = column % 1;
    const v = row % 1;
    const weights = u + v <= 1 ? [1 - u - v, u, v, 0] : [0, 1 - v, 1 - u, u + v - 1];
    const first = Math.floor(row) * across + Math.floor(column);
    const corners = [first, first + 1, first + across, first + across + 1];
    return [0, 1, 2].map((axis) =>
        weights.reduce((sum, weight, corner) => (weight > 0 ? sum + weight * values[3 * corners[corner] + axis] : sum), 0),
    );
}
