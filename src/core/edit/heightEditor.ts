import type { EditableField } from "../heightfield/heightField.js";
import { TerrainError } from "../terrainError.js";
import { keyOfTile } from "../tileKeys.js";
import { Box, type Extent } from "../tree/box.js";
import { EDIT_FLAG, EDIT_TILE, forEachEdited, heightOf, type EditTile, type SampleRange } from "./heightEdits.js";
import type { History } from "./history.js";

const MAX_SAMPLES = 2049 ** 2;
/** Generated ground is made exact in a disc round the edit, however narrow that is. */
const MAX_GENERATED_SIDE = 4097;

export function checkHeight(height: number): void {
    if (Math.abs(height) > 1e7) throw new TerrainError("The edit would take the ground beyond 10,000 km.");
}

/** A copy of some exact samples for a brush to change. A cut sample has the height that it would have if it were filled. */
export interface Canvas extends SampleRange {
    columns: number;
    rows: number;
    heights: Float32Array;
    /** The bits `cut` and `levelled` of `EDIT_FLAG`. */
    flags: Uint8Array;
}

/** One brush, and the samples that it is given. */
export interface EditPart {
    range: SampleRange;
    brush(canvas: Canvas): void | Promise<void>;
}

/** Changes a heightfield's samples, and keeps its edits, its exact copy and the history in step. */
export class HeightEditor {
    /** Is told where heights are about to change, while the old ones can still be read. */
    public onBeforeChange: ((box: Extent) => void) | undefined;

    public constructor(
        public readonly field: EditableField,
        private readonly _onChange: (box: Extent) => void,
    ) {}

    /** The samples in a rectangle of the terrain's space, and `margin` more on each side; undefined if there are none. */
    public rangeOver({ minX, maxX, minZ, maxZ }: Extent, margin = 0): SampleRange | undefined {
        const { originX, originZ, cellX, cellZ, first, lastColumn, lastRow } = this.field.lattice;
        const range = {
            left: Math.max(Math.floor((minX - originX) / cellX) - margin, first, -(2 ** 30)),
            right: Math.min(Math.ceil((maxX - originX) / cellX) + margin, lastColumn, 2 ** 30),
            near: Math.max(Math.floor((minZ - originZ) / cellZ) - margin, first, -(2 ** 30)),
            far: Math.min(Math.ceil((maxZ - originZ) / cellZ) + margin, lastRow, 2 ** 30),
        };
        return range.left <= range.right && range.near <= range.far ? range : undefined;
    }

    /** Makes each part exact, and lets its brush change a copy of it. If none fails, it takes over what differs. Parts must not overlap. */
    public async editAsync(parts: EditPart[], history: History, signal: AbortSignal): Promise<void> {
        const brushed: [Canvas, Canvas][] = [];
        const hold = this.field.hold?.();
        try {
            for (const { range, brush } of parts) {
                const [columns, rows] = [range.right - range.left + 1, range.far - range.near + 1];
                if (columns * rows > MAX_SAMPLES)
                    throw new TerrainError(
                        `One edit can cover at most 2049 × 2049 samples, and this one has ${columns} × ${rows}.`,
                    );
                if (hold && Math.max(columns, rows) > MAX_GENERATED_SIDE)
                    throw new TerrainError(
                        `On generated ground an edit can be at most ${MAX_GENERATED_SIDE} samples long, and this one has ${columns} × ${rows}.`,
                    );
                const { minX, maxX, minZ, maxZ } = this._boxOf(range);
                hold?.moveTo((minX + maxX) / 2, (minZ + maxZ) / 2, Math.hypot(maxX - minX, maxZ - minZ) / 2);
                if (hold) await hold.whenReadyAsync();
                signal.throwIfAborted();
                const before = this._read({
                    ...range,
                    columns,
                    rows,
                    heights: this.field.readExact(range),
                    flags: new Uint8Array(columns * rows),
                });
                const after = { ...before, heights: before.heights.slice(), flags: before.flags.slice() };
                const brushing = brush(after);
                if (brushing) await brushing;
                signal.throwIfAborted();
                after.heights.forEach(checkHeight);
                brushed.push([before, after]);
            }
            for (const [before, after] of brushed) this._commit(before, after, history);
        } finally {
            hold?.release();
        }
    }

    /** For a terrain that has just been opened. */
    public load(tile: EditTile): void {
        this.field.edits.set(keyOfTile(tile.column / EDIT_TILE, tile.row / EDIT_TILE), tile);
        this._write(tile, (at) => tile.flags[at] !== 0);
    }

    private _read(canvas: Canvas): Canvas {
        const along = (first: number, count: number): Float64Array => new Float64Array(count).map((_, step) => first + step);
        forEachEdited(
            this.field.edits,
            { stride: 1, columns: along(canvas.left, canvas.columns), rows: along(canvas.near, canvas.rows) },
            (at, tile, inTile) => {
                canvas.heights[at] = tile.heights[inTile];
                canvas.flags[at] = tile.flags[inTile] & ~EDIT_FLAG.edited;
            },
        );
        return canvas;
    }

    private _commit(before: Canvas, after: Canvas, history: History): void {
        const { left, right, near, far, columns } = before;
        const [changed, sample] = [new Box(), new Box()];
        for (let row = EDIT_TILE * Math.floor(near / EDIT_TILE); row <= far; row += EDIT_TILE) {
            for (let column = EDIT_TILE * Math.floor(left / EDIT_TILE); column <= right; column += EDIT_TILE) {
                let tile: EditTile | undefined;
                let earlier: EditTile | undefined;
                for (let v = Math.max(row, near); v <= Math.min(row + EDIT_TILE - 1, far); v++) {
                    for (let u = Math.max(column, left); u <= Math.min(column + EDIT_TILE - 1, right); u++) {
                        const at = (v - near) * columns + u - left;
                        if (Object.is(before.heights[at], after.heights[at]) && before.flags[at] === after.flags[at]) continue;
                        if (!tile) [tile, earlier] = this._open(column, row, history);
                        const inTile = (v - row) * EDIT_TILE + u - column;
                        // Undoing has to put back the source's height, which only the exact copy knew.
                        if (tile.flags[inTile] === 0) earlier!.heights[inTile] = before.heights[at];
                        tile.heights[inTile] = after.heights[at];
                        tile.flags[inTile] = after.flags[at] | EDIT_FLAG.edited;
                        sample.minX = sample.maxX = u;
                        sample.minZ = sample.maxZ = v;
                        sample.minY = sample.maxY = before.heights[at];
                        changed.include(sample);
                        sample.minY = sample.maxY = after.heights[at];
                        changed.include(sample);
                    }
                }
            }
        }
        if (changed.minX > changed.maxX) return;
        const range = { left: changed.minX, right: changed.maxX, near: changed.minZ, far: changed.maxZ };
        this.onBeforeChange?.(this._boxOf(range));
        this.field.rewrite(range, (u, v) => heightOf(after, (v - near) * columns + u - left));
        this._onChange(Object.assign(this._boxOf(range), { minY: changed.minY, maxY: changed.maxY }));
    }

    /** Returns a tile, and the copy of it that the open step holds. */
    private _open(column: number, row: number, history: History): [EditTile, EditTile] {
        const key = keyOfTile(column / EDIT_TILE, row / EDIT_TILE);
        const tile = this.field.edits.get(key) ?? {
            column,
            row,
            heights: new Float32Array(EDIT_TILE ** 2),
            flags: new Uint8Array(EDIT_TILE ** 2),
        };
        this.field.edits.set(key, tile);
        const { other } = history.remember(tile, () => {
            const other = { ...tile, heights: tile.heights.slice(), flags: tile.flags.slice() };
            return { other, bytes: 5 * EDIT_TILE ** 2, swap: () => this._swap(tile, other) };
        });
        return [tile, other];
    }

    private _swap(tile: EditTile, other: EditTile): void {
        [tile.heights, tile.flags, other.heights, other.flags] = [other.heights, other.flags, tile.heights, tile.flags];
        const isTouched = (at: number): boolean => (tile.flags[at] | other.flags[at]) !== 0;
        const box = this._boxOf(this._write(tile, isTouched));
        for (const { heights } of [tile, other]) {
            for (let at = 0; at < heights.length; at++) {
                if (!isTouched(at)) continue;
                if (heights[at] < box.minY) box.minY = heights[at];
                if (heights[at] > box.maxY) box.maxY = heights[at];
            }
        }
        this._onChange(box);
    }

    private _write(tile: EditTile, isTouched: (at: number) => boolean): SampleRange {
        const { lastColumn, lastRow } = this.field.lattice;
        const { column, row } = tile;
        const range = {
            left: column,
            right: Math.min(column + EDIT_TILE - 1, lastColumn),
            near: row,
            far: Math.min(row + EDIT_TILE - 1, lastRow),
        };
        this.onBeforeChange?.(this._boxOf(range));
        this.field.rewrite(range, (u, v, height) => {
            const at = (v - row) * EDIT_TILE + u - column;
            return isTouched(at) ? heightOf(tile, at) : height;
        });
        return range;
    }

    /** Covers the cells that touch the samples, and no heights yet. */
    private _boxOf({ left, right, near, far }: SampleRange): Box {
        const { originX, originZ, cellX, cellZ } = this.field.lattice;
        return new Box(
            originX + (left - 1) * cellX,
            Infinity,
            originZ + (near - 1) * cellZ,
            originX + (right + 1) * cellX,
            -Infinity,
            originZ + (far + 1) * cellZ,
        );
    }
}
