// The static shadow is a few nested grids, each finer than the last, round the camera. They are made of tiles, so that a moving
// camera needs only a new row of heights now and then.
import { heightInCell } from "../heightfield/cell.js";
import { windowOver, type Lattice, type SampleWindow } from "../heightfield/lattice.js";
import type { SweepGrid } from "./sweep.js";

export const MAX_SWEEP_LEVELS = 3;
const TILE_STEPS = 256;
const TILES_ACROSS = 4;
/** Samples along the side of a level, at most. */
export const SWEEP_SIZE = TILE_STEPS * TILES_ACROSS + 1;
/** The images in an encoded level, one above the other: the light, and the two bytes of the shadow's height. */
export const SWEEP_PLANES = 3;
/** Finer levels are added until the step between samples is about this many metres. */
const FINEST_STEP = 2;
/** A level moves when the camera is this many tiles from its middle. More than a half, so that it does not move to and fro. */
const RECENTRE_DISTANCE = 0.65;

/** A square of tiles, which may overhang the lattice. */
export interface SweepLevel {
    /** The number of lattice cells between two samples. It is below 1 where the level is finer than the heights. */
    stride: number;
    tileX: number;
    tileZ: number;
}

export interface SweepTile {
    key: string;
    /** The samples that it is made from. */
    window: SampleWindow;
}

/** Bytes in a row of an encoded level. WebGL reads rows that start on multiples of four bytes. */
export function paddedWidth(columns: number): number {
    return 4 * Math.ceil(columns / 4);
}

/** Strides from coarse to fine. The first level covers the whole lattice, or all that can be in view. */
export function sweepStrides({ cellX, cellZ, lastColumn, lastRow }: Lattice, viewDistance: number): number[] {
    const cell = Math.max(cellX, cellZ);
    const cells = Math.min(
        Math.max(lastColumn, lastRow),
        (viewDistance / cell) * (TILES_ACROSS / (TILES_ACROSS / 2 - RECENTRE_DISTANCE)),
    );
    const strideFor = (steps: number): number => 2 ** Math.ceil(Math.log2(cells / steps));
    const finest = Math.max(2 ** Math.floor(Math.log2(FINEST_STEP / cell)), 1 / 64);
    const strides = [Math.max(strideFor(SWEEP_SIZE - 1), Math.min(finest, strideFor(SWEEP_SIZE >> 1)), 1 / 64)];
    while (strides.length < MAX_SWEEP_LEVELS && strides.at(-1)! > finest) strides.push(Math.max(strides.at(-1)! / 4, finest));
    return strides;
}

/** Places a level round a point and inside the lattice. Returns `previous` if that is still close enough. */
export function placeLevel(lattice: Lattice, stride: number, x: number, z: number, previous?: SweepLevel): SweepLevel {
    const cells = stride * TILE_STEPS;
    const place = (cell: number, last: number, before = NaN): number => {
        const wanted = Math.max(Math.min(cell / cells - TILES_ACROSS / 2, Math.ceil(last / cells) - TILES_ACROSS), lattice.first);
        return Math.abs(wanted - before) < RECENTRE_DISTANCE ? before : Math.round(wanted);
    };
    const tileX = place((x - lattice.originX) / lattice.cellX, lattice.lastColumn, previous?.tileX);
    const tileZ = place((z - lattice.originZ) / lattice.cellZ, lattice.lastRow, previous?.tileZ);
    return previous?.tileX === tileX && previous.tileZ === tileZ ? previous : { stride, tileX, tileZ };
}

export function tilesOf(lattice: Lattice, { stride, tileX, tileZ }: SweepLevel): SweepTile[] {
    const size = stride * TILE_STEPS;
    return Array.from({ length: TILES_ACROSS ** 2 }, (_, index) => ({
        column: (tileX + (index % TILES_ACROSS)) * size,
        row: (tileZ + Math.floor(index / TILES_ACROSS)) * size,
        size,
    }))
        .filter(({ column, row }) => column < lattice.lastColumn && row < lattice.lastRow)
        .map((square) => ({
            key: `${stride} ${square.column} ${square.row}`,
            window: windowOver(lattice, square, Math.max(stride, 1), 0),
        }));
}

/** Samples along each axis. */
export function sizeOfLevel(
    { lastColumn, lastRow }: Lattice,
    { stride, tileX, tileZ }: SweepLevel,
): { columns: number; rows: number } {
    const count = (last: number, tile: number): number => Math.min(Math.ceil(last / stride) - tile * TILE_STEPS + 1, SWEEP_SIZE);
    return { columns: count(lastColumn, tileX), rows: count(lastRow, tileZ) };
}

/** Joins a level's tiles into one grid, filling in from the exact surface where it is finer than they are. */
export function assembleLevel(lattice: Lattice, level: SweepLevel, heightsOf: (key: string) => Float32Array): SweepGrid {
    const { stride, tileX, tileZ } = level;
    const { columns, rows } = sizeOfLevel(lattice, level);
    const heights = new Float32Array(columns * rows);
    const split = Math.max(1, 1 / stride);
    for (const { key, window: area } of tilesOf(lattice, level)) {
        const source = heightsOf(key);
        const across = area.columns.length;
        const down = area.rows.length;
        const start = (area.rows[0] / stride - tileZ * TILE_STEPS) * columns + area.columns[0] / stride - tileX * TILE_STEPS;
        for (let row = 0; row <= (down - 1) * split; row++) {
            if (split === 1) heights.set(source.subarray(row * across, (row + 1) * across), start + row * columns);
            const cellZ = Math.min(Math.floor(row / split), down - 2);
            for (let column = 0; split > 1 && column <= (across - 1) * split; column++) {
                const cellX = Math.min(Math.floor(column / split), across - 2);
                const at = cellZ * across + cellX;
                const u = column / split - cellX;
                const v = row / split - cellZ;
                heights[start + row * columns + column] = heightInCell(
                    source[at],
                    source[at + 1],
                    source[at + across],
                    source[at + across + 1],
                    u,
                    v,
                );
            }
        }
    }
    const stepX = stride * lattice.cellX;
    const stepZ = stride * lattice.cellZ;
    return {
        heights,
        columns,
        rows,
        stepX,
        stepZ,
        x: lattice.originX + tileX * TILE_STEPS * stepX,
        z: lattice.originZ + tileZ * TILE_STEPS * stepZ,
    };
}
