// The sculpting of an offset grid in a save. docs/saved-format.md gives the layout.
import type { SavedSculpting } from "../sculpt/sculptor.js";
import { TerrainError } from "../terrainError.js";
import { MOVE_TILE, placeInTile, type OffsetGrid } from "./offsetGrid.js";

/** No brush moves a sample this many metres. */
const FARTHEST = 1e8;

/** Lists only the samples that are moved, in the order of their numbers within each tile. */
export function saveMoves(grid: OffsetGrid): SavedSculpting | undefined {
    if (grid.moves.size === 0) return undefined;
    const columns = grid.lattice.lastColumn + 1;
    const tiles = [...grid.moves].sort(([a], [b]) => a - b);
    const samples = new Uint32Array(tiles.length * MOVE_TILE ** 2);
    const moves = new Float32Array(3 * samples.length);
    let count = 0;
    for (const [key, tile] of tiles) {
        const { column, row } = grid.cornerOfTile(key);
        for (let place = 0; place < MOVE_TILE ** 2; place++) {
            if (tile[3 * place] === 0 && tile[3 * place + 1] === 0 && tile[3 * place + 2] === 0) continue;
            samples[count] = (row + Math.floor(place / MOVE_TILE)) * columns + column + (place % MOVE_TILE);
            for (let axis = 0; axis < 3; axis++) moves[3 * count + axis] = tile[3 * place + axis];
            count++;
        }
    }
    return { columns, rows: grid.lattice.lastRow + 1, samples: samples.slice(0, count), moves: moves.slice(0, 3 * count) };
}

/** Checks saved moves, and returns them as tiles. */
export function loadMoves(saved: SavedSculpting, grid: OffsetGrid): Map<number, Float32Array> {
    const { samples, moves } = saved as { samples: Uint32Array; moves: Float32Array };
    const columns = grid.lattice.lastColumn + 1;
    const rows = grid.lattice.lastRow + 1;
    const areArrays =
        isArrayOf(samples, "Uint32Array") && isArrayOf(moves, "Float32Array") && moves.length === 3 * samples.length;
    const isValid =
        areArrays &&
        samples.every((sample) => sample < Number(saved.columns) * Number(saved.rows)) &&
        moves.every((move) => Math.abs(move) <= FARTHEST);
    if (!isValid) throw new TerrainError("The save is damaged: its sculpted samples are not valid.");
    if (saved.columns !== columns || saved.rows !== rows) {
        throw new TerrainError(
            `The save was sculpted on a grid of ${Number(saved.columns)} × ${Number(saved.rows)} samples, but its heightmap now gives ${columns} × ${rows}.`,
        );
    }
    const tiles = new Map<number, Float32Array>();
    samples.forEach((sample, index) => {
        const column = sample % columns;
        const row = Math.floor(sample / columns);
        const key = grid.tileAt(column, row);
        const tile = tiles.get(key) ?? new Float32Array(3 * MOVE_TILE ** 2);
        for (let axis = 0; axis < 3; axis++) tile[3 * placeInTile(column, row) + axis] = moves[3 * index + axis];
        tiles.set(key, tile);
    });
    return tiles;
}

/** This also knows an array from another frame, which fails `instanceof`. */
function isArrayOf(value: unknown, type: string): boolean {
    return Object.prototype.toString.call(value) === `[object ${type}]`;
}
