// The hybrid of Pintér's chapter: a heightmap whose samples are each moved by a stored offset, which gives a grid overhangs.
// Positions are never stored. They are worked out for one window at a time, from the heights, the offset map and the edits.
import type { Lattice, Samples } from "../heightfield/lattice.js";
import type { StoredOffsets } from "./offsetMap.js";

/** Samples along the side of a tile of edits. */
export const MOVE_TILE = 32;

/** An offset heightmap as plain data, which can be moved to a worker. */
export interface OffsetGridData {
    lattice: Lattice;
    samples: Samples;
    offsets?: StoredOffsets;
    /** The top of the picture is at +z. */
    isTopDown: boolean;
    /** Each cell of the heightmap was divided into this many along each side. */
    subdivision: number;
}

/** Every `stride`th sample of a rectangle. Where it overhangs the lattice, the samples on the edge are repeated. */
export interface GridWindow {
    column: number;
    row: number;
    stride: number;
    across: number;
    down: number;
}

export interface WindowPoints extends GridWindow {
    /** x, y and z of each sample, row by row. The y of a hole is NaN. */
    positions: Float32Array;
    /** Metres to add to each y for shading alone, which hides a file's terraces. */
    smoothing?: Float32Array;
}

export class OffsetGrid {
    public readonly lattice: Lattice;
    /** How far sculpting has moved each sample along x, y and z, in tiles of `MOVE_TILE`² samples. Keys are from `tileAt`. */
    public readonly moves = new Map<number, Float32Array>();
    private readonly _tilesAcross: number;

    public constructor(public readonly data: OffsetGridData) {
        this.lattice = data.lattice;
        this._tilesAcross = Math.floor(data.lattice.lastColumn / MOVE_TILE) + 1;
    }

    /** The key of the tile of `moves` that holds a sample. */
    public tileAt(column: number, row: number): number {
        return Math.floor(row / MOVE_TILE) * this._tilesAcross + Math.floor(column / MOVE_TILE);
    }

    /** The first sample of a tile of `moves`. */
    public cornerOfTile(key: number): { column: number; row: number } {
        return { column: (key % this._tilesAcross) * MOVE_TILE, row: Math.floor(key / this._tilesAcross) * MOVE_TILE };
    }

    /** The positions of a window's samples, with the edits. */
    public read(window: GridWindow, positions?: Float32Array): Float32Array {
        const result = this.readSource(window, positions);
        if (this.moves.size > 0) this._addMoves(window, result);
        return result;
    }

    /** The same, with what shading needs. */
    public readPoints(window: GridWindow): WindowPoints {
        const positions = this.readSource(window);
        const smoothing = this._readSmoothing(window);
        if (this.moves.size > 0) this._addMoves(window, positions, smoothing);
        return { ...window, positions, smoothing };
    }

    /** The positions of a window's samples, beneath the edits. */
    public readSource(
        window: GridWindow,
        positions: Float32Array = new Float32Array(3 * window.across * window.down),
    ): Float32Array {
        const { originX, originZ, cellX, cellZ, lastColumn } = this.lattice;
        const { heights } = this.data.samples;
        const { columns, rows } = this._indicesOf(window);
        for (let step = 0, at = 0; step < rows.length; step++) {
            const start = (rows[step] * (lastColumn + 1)) | 0;
            const z = originZ + rows[step] * cellZ;
            for (let index = 0; index < columns.length; index++, at += 3) {
                positions[at] = originX + columns[index] * cellX;
                positions[at + 1] = heights[start + columns[index]];
                positions[at + 2] = z;
            }
        }
        this.addOffsets(window, positions);
        return positions;
    }

    /** Adds the offset map to three numbers a sample. The map is stretched over the lattice, with points on its edges. */
    public addOffsets(window: GridWindow, positions: Float32Array): void {
        const { offsets, isTopDown } = this.data;
        if (!offsets) return;
        const { lastColumn, lastRow } = this.lattice;
        const { columns, rows } = this._indicesOf(window);
        const { values, channels, unit } = offsets;
        const lefts = new Int32Array(columns.length);
        const weights = new Float64Array(columns.length);
        for (let index = 0; index < columns.length; index++) {
            const place = (columns[index] * (offsets.columns - 1)) / lastColumn;
            lefts[index] = channels * Math.floor(place);
            weights[index] = place - Math.floor(place);
        }
        const rowLength = channels * offsets.columns;
        for (let step = 0; step < rows.length; step++) {
            const place = ((isTopDown ? lastRow - rows[step] : rows[step]) * (offsets.rows - 1)) / lastRow;
            const v = place - Math.floor(place);
            const toNextRow = v > 0 ? rowLength : 0;
            for (let channel = 0; channel < channels; channel++) {
                const axis = channel === channels - 1 ? 2 : channel;
                const scale = axis === 2 && !isTopDown ? -unit : unit;
                const start = (Math.floor(place) * rowLength + channel) | 0;
                for (let index = 0, at = 3 * step * columns.length + axis; index < columns.length; index++, at += 3) {
                    const u = weights[index];
                    const left = start + lefts[index];
                    const right = u > 0 ? left + channels : left;
                    const near = values[left] + u * (values[right] - values[left]);
                    const far = values[left + toNextRow] + u * (values[right + toNextRow] - values[left + toNextRow]);
                    positions[at] += scale * (near + v * (far - near));
                }
            }
        }
    }

    /** A sample that has been moved loses its smoothing, or levelled ground would show the terraces in reverse. */
    private _addMoves(window: GridWindow, positions: Float32Array, smoothing?: Float32Array): void {
        const { columns, rows } = this._indicesOf(window);
        let lastKey = -1;
        let tile: Float32Array | undefined;
        for (let step = 0, sample = 0; step < rows.length; step++) {
            for (let index = 0; index < columns.length; index++, sample++) {
                const key = this.tileAt(columns[index], rows[step]);
                if (key !== lastKey) tile = this.moves.get(key);
                lastKey = key;
                if (!tile) continue;
                const from = 3 * placeInTile(columns[index], rows[step]);
                for (let axis = 0; axis < 3; axis++) positions[3 * sample + axis] += tile[from + axis];
                if (smoothing && tile[from + 1] !== 0) smoothing[sample] = 0;
            }
        }
    }

    private _readSmoothing(window: GridWindow): Float32Array | undefined {
        const { smoothing, smoothingUnit } = this.data.samples;
        if (!smoothing) return undefined;
        const { columns, rows } = this._indicesOf(window);
        const result = new Float32Array(columns.length * rows.length);
        for (let step = 0, at = 0; step < rows.length; step++) {
            const start = (rows[step] * (this.lattice.lastColumn + 1)) | 0;
            for (let index = 0; index < columns.length; index++)
                result[at++] = smoothing[start + columns[index]] * smoothingUnit!;
        }
        return result;
    }

    private _indicesOf({ column, row, stride, across, down }: GridWindow): { columns: Int32Array; rows: Int32Array } {
        return {
            columns: indicesFrom(column, stride, across, this.lattice.lastColumn),
            rows: indicesFrom(row, stride, down, this.lattice.lastRow),
        };
    }
}

/** A sample's number within its tile of moves. */
export function placeInTile(column: number, row: number): number {
    return (row % MOVE_TILE) * MOVE_TILE + (column % MOVE_TILE);
}

function indicesFrom(first: number, stride: number, count: number, last: number): Int32Array {
    const indices = new Int32Array(count);
    for (let step = 0; step < count; step++) indices[step] = Math.min(Math.max(first + step * stride, 0), last);
    return indices;
}

/** A window with `margin` more steps on each side. */
export function widen({ column, row, stride, across, down }: GridWindow, margin: number): GridWindow {
    return {
        column: column - margin * stride,
        row: row - margin * stride,
        stride,
        across: across + 2 * margin,
        down: down + 2 * margin,
    };
}

/** A copy of a window's positions, without `margin` steps on each side. */
export function cropWindow({ positions, across, down }: WindowPoints, margin: number): Float32Array {
    const rowLength = 3 * (across - 2 * margin);
    const result = new Float32Array(rowLength * (down - 2 * margin));
    for (let row = margin; row < down - margin; row++) {
        const start = 3 * (row * across + margin);
        result.set(positions.subarray(start, start + rowLength), (row - margin) * rowLength);
    }
    return result;
}
