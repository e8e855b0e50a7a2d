import type { Hold } from "../../core/exactSurface.js";
import type { GroundEvents } from "../../core/groundChange.js";
import type { EditableField } from "../../core/heightfield/heightField.js";
import { TerrainError } from "../../core/terrainError.js";
import { Box, type Extent } from "../../core/box.js";
import { differsAt, greatestRise, readCanvas, writeSample, type Canvas } from "./canvas.js";
import { EDIT_TILE, emptyTile, keyOfSample, type EditTile, type SampleRange } from "../../core/heightfield/heightEdits.js";
import type { History, Snapshot } from "../../core/edit/history.js";

const MAX_SAMPLES = 2049 ** 2;
/** Generated ground is made exact in a disc around the whole edit, so even a narrow edit needs a limit on its length. */
const MAX_GENERATED_SIDE = 4097;
const TILE_BYTES = 6 * EDIT_TILE ** 2;

export function checkHeight(height: number): void {
    if (Math.abs(height) > 1e7) throw new TerrainError("The edit would take the ground beyond 10,000 km.");
}

/** One brush, and the samples that it is given. */
export interface EditPart {
    range: SampleRange;
    brush(canvas: Canvas): void | Promise<void>;
}

interface TileSnapshot extends Snapshot {
    /** Bounds the heights before and after the step. They are reported when the step is undone where the ground is not exact. */
    moved: Box;
}

/** Changes a heightfield's samples, and keeps its edits, its exact copy and the history in step. */
export class HeightEditor {
    public constructor(
        public readonly field: EditableField,
        private readonly _events: GroundEvents,
    ) {}

    /** Runs each part's brush on a copy of its samples, and commits the changes only if all succeed. Parts must not overlap. */
    public async editAsync(parts: EditPart[], history: History, signal: AbortSignal): Promise<void> {
        const brushed: [Canvas, Canvas][] = [];
        const hold = this.field.hold?.();
        try {
            for (const { range, brush } of parts) {
                checkSize(range, hold !== undefined);
                if (hold) await this._holdAsync(hold, range);
                signal.throwIfAborted();
                const before = readCanvas(this.field, range);
                const after = {
                    ...before,
                    heights: before.heights.slice(),
                    keep: before.keep.slice(),
                    flags: before.flags.slice(),
                };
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

    /** Removes all edits, including those where the ground is not exact. */
    public clear(history: History): void {
        for (const tile of this.field.edits.values()) {
            if (!tile.flags.some(Boolean)) continue;
            const { moved } = this._remember(tile, history);
            this._exchange(tile, emptyTile(tile.column, tile.row), moved);
        }
    }

    private _holdAsync(hold: Hold, range: SampleRange): Promise<void> {
        const { minX, maxX, minZ, maxZ } = this._boxOf(range);
        hold.moveTo((minX + maxX) / 2, (minZ + maxZ) / 2, Math.hypot(maxX - minX, maxZ - minZ) / 2);
        return hold.whenReadyAsync();
    }

    private _commit(before: Canvas, after: Canvas, history: History): void {
        const { left, near, columns } = before;
        const changes = changesByTile(before, after);
        if (changes.length === 0) return;
        const changed = new Box();
        for (const { box } of changes) changed.include(box);
        const range = { left: changed.minX, right: changed.maxX, near: changed.minZ, far: changed.maxZ };
        this._events.beforeChange.notify({ kind: "shape", boxes: [this._boxOf(range)] });
        for (const { column, row, box } of changes) {
            const tile = this._tileAt(column, row);
            this._remember(tile, history).moved.include(box);
            for (let v = box.minZ; v <= box.maxZ; v++) {
                for (let u = box.minX; u <= box.maxX; u++) {
                    const at = (v - near) * columns + u - left;
                    if (differsAt(before, after, at)) writeSample(after, at, tile, (v - row) * EDIT_TILE + u - column);
                }
            }
        }
        this.field.applyEdits(range);
        this._reportChange(range, changed, greatestRise(before, after));
    }

    private _tileAt(column: number, row: number): EditTile {
        const { edits } = this.field;
        const key = keyOfSample(column, row);
        if (!edits.has(key)) edits.set(key, emptyTile(column, row));
        return edits.get(key)!;
    }

    private _remember(tile: EditTile, history: History): TileSnapshot {
        return history.remember(tile, () => {
            const other = { ...tile, keep: tile.keep.slice(), add: tile.add.slice(), flags: tile.flags.slice() };
            const moved = new Box();
            return { moved, bytes: TILE_BYTES, swap: () => this._exchange(tile, other, moved) };
        });
    }

    /** Swaps the samples of `tile`, which is in use, with those of `other`. */
    private _exchange(tile: EditTile, other: EditTile, moved: Box): void {
        const range = rangeOfDifference(tile, other);
        if (!range) return;
        this._events.beforeChange.notify({ kind: "shape", boxes: [this._boxOf(range)] });
        const before = readCanvas(this.field, range);
        const present = { ...tile };
        Object.assign(tile, other);
        Object.assign(other, present);
        this.field.applyEdits(range);
        const after = readCanvas(this.field, range);
        for (const change of changesByTile(before, after)) moved.include(change.box);
        this._reportChange(range, moved, greatestRise(before, after));
    }

    private _reportChange(range: SampleRange, { minY, maxY }: Extent, rise: number): void {
        const box = Object.assign(this._boxOf(range), { minY, maxY });
        const boxHeight = Math.max(maxY - minY, 0);
        this._events.afterChange.notify({ kind: "shape", boxes: [box], rise: Math.min(rise, boxHeight) });
    }

    /** The box of the cells that touch the samples. Its range of heights is empty. */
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

function checkSize({ left, right, near, far }: SampleRange, isGenerated: boolean): void {
    const columns = right - left + 1;
    const rows = far - near + 1;
    const size = `this one has ${columns} × ${rows}`;
    if (columns * rows > MAX_SAMPLES) throw new TerrainError(`One edit can cover at most 2049 × 2049 samples, and ${size}.`);
    if (isGenerated && Math.max(columns, rows) > MAX_GENERATED_SIDE)
        throw new TerrainError(`On generated ground an edit can be at most ${MAX_GENERATED_SIDE} samples long, and ${size}.`);
}

/** The smallest range that holds all the samples in which two states of a tile differ; undefined if there are none. */
function rangeOfDifference(tile: EditTile, other: EditTile): SampleRange | undefined {
    const range = { left: Infinity, right: -Infinity, near: Infinity, far: -Infinity };
    for (let at = 0; at < tile.flags.length; at++) {
        if (tile.flags[at] === other.flags[at] && tile.keep[at] === other.keep[at] && tile.add[at] === other.add[at]) continue;
        const column = tile.column + (at % EDIT_TILE);
        range.left = Math.min(range.left, column);
        range.right = Math.max(range.right, column);
        range.far = tile.row + Math.floor(at / EDIT_TILE);
        range.near = Math.min(range.near, range.far);
    }
    return range.left <= range.right ? range : undefined;
}

/** For each tile in which two canvases differ, the bounds of those samples: x and z in samples, and y in metres. */
function changesByTile(before: Canvas, after: Canvas): { column: number; row: number; box: Box }[] {
    const { left, right, near, far, columns } = before;
    const changes = [];
    for (let row = EDIT_TILE * Math.floor(near / EDIT_TILE); row <= far; row += EDIT_TILE) {
        for (let column = EDIT_TILE * Math.floor(left / EDIT_TILE); column <= right; column += EDIT_TILE) {
            const box = new Box();
            for (let v = Math.max(row, near); v <= Math.min(row + EDIT_TILE - 1, far); v++) {
                for (let u = Math.max(column, left); u <= Math.min(column + EDIT_TILE - 1, right); u++) {
                    const at = (v - near) * columns + u - left;
                    if (!differsAt(before, after, at)) continue;
                    growToSample(box, u, before.heights[at], v);
                    growToSample(box, u, after.heights[at], v);
                }
            }
            if (box.minX <= box.maxX) changes.push({ column, row, box });
        }
    }
    return changes;
}

const sample = new Box();

function growToSample(box: Box, x: number, y: number, z: number): void {
    sample.minX = x;
    sample.maxX = x;
    sample.minY = y;
    sample.maxY = y;
    sample.minZ = z;
    sample.maxZ = z;
    box.include(sample);
}
