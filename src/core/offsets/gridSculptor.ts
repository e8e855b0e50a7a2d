import { Box } from "../box.js";
import type { History } from "../edit/history.js";
import type { GroundEvents } from "../groundChange.js";
import { triangulateExactly } from "../heightfield/exactMesh.js";
import { applyBrush, boxOf, type SurfacePatch } from "../sculpt/ballBrushes.js";
import type { BallBrush, SavedSculpting, Sculptor } from "../sculpt/sculptor.js";
import { TerrainError } from "../terrainError.js";
import type { GridLeaves } from "./gridLeaves.js";
import { PATCH_CELLS, type CellRange } from "./levels.js";
import { MOVE_TILE, placeInTile, type GridWindow, type OffsetGrid } from "./offsetGrid.js";
import { loadMoves, saveMoves } from "./savedMoves.js";

/** One edit reads at most a square of this many samples a side. */
const MAX_EDIT_SIDE = 2049;
/** A simple brush on fewer samples than this takes less time than a message to a worker. */
const FEW_SAMPLES = 10_000;
const TILE_LENGTH = 3 * MOVE_TILE ** 2;

export interface BrushRunner {
    applyBrushAsync(patch: SurfacePatch, brush: BallBrush, signal: AbortSignal): Promise<Float64Array>;
}

export interface SculptedGrid {
    grid: OffsetGrid;
    leaves: GridLeaves;
    events: GroundEvents;
    /** Brings queries and chunks up to date, after the samples of some cells have moved. */
    refresh(cells: CellRange): void;
}

/** The moves of some tiles, by their keys. A tile in which nothing is moved is undefined. */
type Tiles = Map<number, Float32Array | undefined>;

/** Sculpts an offset grid by moving its samples. A tile of moves is never changed, only replaced, so the history can share it. */
export class GridSculptor implements Sculptor {
    private readonly _grid: OffsetGrid;

    public constructor(
        private readonly _ground: SculptedGrid,
        private readonly _workers: BrushRunner,
    ) {
        this._grid = _ground.grid;
    }

    public async sculptAsync(brush: BallBrush, history: History, signal: AbortSignal): Promise<void> {
        const window = this._windowUnder(brush);
        if (!window) return;
        const before = this._grid.read(window);
        const source = this._grid.readSource(window);
        const readsTriangles = brush.mode === "smooth" || brush.mode === "erode";
        const patch = {
            positions: new Float64Array(before),
            triangles: readsTriangles ? trianglesOf(window, before) : new Uint32Array(),
            sourcePositions: brush.mode === "restore" ? new Float64Array(source) : undefined,
        };
        const isQuick = !readsTriangles && window.across * window.down < FEW_SAMPLES;
        const after = isQuick ? applyBrush(patch, brush) : await this._workers.applyBrushAsync(patch, brush, signal);
        signal.throwIfAborted();
        this._commit(this._tilesFor(window, source, before, after), history);
    }

    public clear(history: History): void {
        // Tiles may lie far apart, so each is a change of its own.
        for (const key of [...this._grid.moves.keys()]) this._commit(new Map([[key, undefined]]), history);
    }

    public save(): SavedSculpting | undefined {
        return saveMoves(this._grid);
    }

    public async restoreAsync(saved: SavedSculpting): Promise<void> {
        const tiles: Tiles = loadMoves(saved, this._grid);
        for (const [key, tile] of tiles) {
            const cells = this._cellsChangedBy(new Map([[key, tile]]));
            this._put(key, tile);
            if (cells) this._ground.refresh(cells);
        }
    }

    /** The samples of all the patches that a brush reaches, if it reaches any. */
    private _windowUnder(brush: BallBrush): GridWindow | undefined {
        const { leaves } = this._ground;
        const { cellX, cellZ, lastColumn, lastRow } = this._grid.lattice;
        const cells = new Box();
        for (const index of leaves.touching(boxOf(brush))) {
            const { column, row } = leaves.squareOf(index);
            cells.include(
                new Box(column, 0, row, Math.min(column + PATCH_CELLS, lastColumn), 0, Math.min(row + PATCH_CELLS, lastRow)),
            );
        }
        if (cells.minX === Infinity) return undefined;
        const { radius, toWorld: m } = brush;
        const cell = Math.max(cellX * Math.hypot(m[0], m[2]), cellZ * Math.hypot(m[8], m[10]));
        // The tolerance allows for rounding in the terrain's matrix, which holds 32-bit floats.
        if (radius < cell * (1 - 1e-6)) {
            throw new TerrainError(
                `The edit is too small for this terrain's cells of ${rounded(cell)} m: its radius is ${rounded(radius)} m. Make it larger, or use a finer heightmap.`,
            );
        }
        const across = cells.maxX - cells.minX + 1;
        const down = cells.maxZ - cells.minZ + 1;
        if (across * down > MAX_EDIT_SIDE ** 2) {
            throw new TerrainError(
                `An edit of an offset map can cover at most ${MAX_EDIT_SIDE} × ${MAX_EDIT_SIDE} samples; got ${across} × ${down}.`,
            );
        }
        return { column: cells.minX, row: cells.minZ, stride: 1, across, down };
    }

    /** New tiles that take a window's samples to the positions `after`. */
    private _tilesFor(window: GridWindow, source: Float32Array, before: Float32Array, after: Float64Array): Tiles {
        const tiles: Tiles = new Map();
        for (let at = 0; at < after.length; at += 3) {
            const isSame = after[at] === before[at] && after[at + 1] === before[at + 1] && after[at + 2] === before[at + 2];
            if (isSame || Number.isNaN(before[at + 1])) continue;
            const column = window.column + ((at / 3) % window.across);
            const row = window.row + Math.floor(at / 3 / window.across);
            const key = this._grid.tileAt(column, row);
            const tile = tiles.get(key) ?? this._grid.moves.get(key)?.slice() ?? new Float32Array(TILE_LENGTH);
            tiles.set(key, tile);
            for (let axis = 0; axis < 3; axis++) {
                if (after[at + axis] !== before[at + axis])
                    tile[3 * placeInTile(column, row) + axis] = after[at + axis] - source[at + axis];
            }
        }
        for (const [key, tile] of tiles) if (!tile!.some(Boolean)) tiles.set(key, undefined);
        return tiles;
    }

    private _commit(tiles: Tiles, history: History): void {
        if (!this._cellsChangedBy(tiles)) return;
        for (const key of tiles.keys()) {
            let other = this._grid.moves.get(key);
            const swap = (): void => {
                const present = this._grid.moves.get(key);
                this._replace(new Map([[key, other]]));
                other = present;
            };
            history.remember(`moves ${key}`, () => ({ bytes: TILE_LENGTH * Float32Array.BYTES_PER_ELEMENT, swap }));
        }
        this._replace(tiles);
    }

    /** Puts tiles into the grid, and reports a box round the triangles that move, as they were and as they will be. */
    private _replace(tiles: Tiles): void {
        const cells = this._cellsChangedBy(tiles);
        if (!cells) return;
        const { events } = this._ground;
        const window = { column: cells.column, row: cells.row, stride: 1, across: cells.columns + 1, down: cells.rows + 1 };
        const box = boxRound(this._grid.read(window));
        const present: Tiles = new Map([...tiles.keys()].map((key) => [key, this._grid.moves.get(key)]));
        // Physics must know where the ground will be while queries still show the old ground, so the tiles are first tried.
        tiles.forEach((tile, key) => this._put(key, tile));
        box.include(boxRound(this._grid.read(window)));
        present.forEach((tile, key) => this._put(key, tile));
        events.beforeChange.notify({ kind: "shape", boxes: [box] });
        tiles.forEach((tile, key) => this._put(key, tile));
        this._ground.refresh(cells);
        events.afterChange.notify({ kind: "shape", boxes: [box] });
    }

    private _put(key: number, tile: Float32Array | undefined): void {
        if (tile) this._grid.moves.set(key, tile);
        else this._grid.moves.delete(key);
    }

    /** The cells that have a corner which these tiles would move, if there are any. */
    private _cellsChangedBy(tiles: Tiles): CellRange | undefined {
        const { lastColumn, lastRow } = this._grid.lattice;
        let left = Infinity;
        let right = -Infinity;
        let near = Infinity;
        let far = -Infinity;
        for (const [key, tile] of tiles) {
            const present = this._grid.moves.get(key);
            const first = this._grid.cornerOfTile(key);
            for (let at = 0; at < TILE_LENGTH; at++) {
                if ((tile ? tile[at] : 0) === (present ? present[at] : 0)) continue;
                const column = first.column + (Math.floor(at / 3) % MOVE_TILE);
                const row = first.row + Math.floor(at / 3 / MOVE_TILE);
                left = Math.min(left, column);
                right = Math.max(right, column);
                near = Math.min(near, row);
                far = Math.max(far, row);
            }
        }
        if (left > right) return undefined;
        const column = Math.max(left - 1, 0);
        const row = Math.max(near - 1, 0);
        return { column, row, columns: Math.min(right + 1, lastColumn) - column, rows: Math.min(far + 1, lastRow) - row };
    }
}

function trianglesOf({ across, down }: GridWindow, positions: Float32Array): Uint32Array {
    const heights = new Float32Array(across * down).map((_, sample) => positions[3 * sample + 1]);
    return new Uint32Array(triangulateExactly(heights, across, down).triangles);
}

/** A hole's height is NaN, which a box leaves out. */
function boxRound(positions: Float32Array): Box {
    const box = new Box();
    const point = new Box();
    for (let at = 0; at < positions.length; at += 3) {
        point.minX = positions[at];
        point.maxX = positions[at];
        point.minY = positions[at + 1];
        point.maxY = positions[at + 1];
        point.minZ = positions[at + 2];
        point.maxZ = positions[at + 2];
        box.include(point);
    }
    return box;
}

function rounded(metres: number): number {
    return Number(metres.toPrecision(3));
}
