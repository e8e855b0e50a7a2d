import type { Point } from "../point.js";
import { AIR, Volume, type ColumnGenerator, type Layers } from "./volume.js";

/** Ground that is thinner than this many cells of the mesh is a sheet: on a slope, it may fill half of no cell. */
const SHEET_CELLS = 2;

/** A level of detail and a level of generation. Each halves the cells along a side. */
export interface Levels {
    lod: number;
    log: number;
}

/** How many generated cells, along each axis, make one cell of the mesh. */
export function meshSample({ lod, log }: Levels): number {
    return Math.max(1 << lod, 1 << log) / (1 << log);
}

/** Blocks along the side of a mesh's cell. */
export function cellSizeOf(levels: Levels): number {
    return meshSample(levels) << levels.log;
}

/** The cells to mesh for a box that starts at the block `corner` and spans `size` cells. Only one column of finer cells exists at a time. */
export function generateVolume(
    generator: ColumnGenerator,
    corner: Point,
    size: Point,
    levels: Levels,
    { minY, maxY }: Layers,
): Volume {
    const volume = new Volume(size);
    const sample = meshSample(levels);
    const step = 1 << levels.log;
    const cell = cellSizeOf(levels);
    // The margins are left out where they are beyond the world.
    const first = corner.y > minY ? -1 : 0;
    const count = Math.min(size.y + 1, Math.ceil((maxY - corner.y) / cell)) - first;
    // Merging looks below and above a cell. A margin must see as much, or it would differ from the chunk that it lies in.
    const below = sample > 1 ? Math.min(SHEET_CELLS, (corner.y - minY) / cell + first) : 0;
    const bottom = corner.y + (first - below) * cell;
    const fine = new Uint8Array(Math.min((below + count) * sample + (sample > 1 ? 1 : 0), Math.ceil((maxY - bottom) / step)));
    const coarsener = sample > 1 ? new Coarsener(below, count, sample) : undefined;
    for (let z = -1; z <= size.z; z++) {
        for (let x = -1; x <= size.x; x++) {
            const at = volume.indexOf(x, first, z);
            for (let part = 0; part < sample * sample; part++) {
                generator(
                    corner.x + x * cell + (part % sample) * step,
                    bottom,
                    corner.z + z * cell + Math.floor(part / sample) * step,
                    step,
                    fine.fill(AIR),
                );
                coarsener?.add(fine);
            }
            volume.cells.set(coarsener?.take() ?? fine, at);
            // The world has no underside.
            if (first === 0) volume.cells[at - 1] = volume.cells[at];
        }
    }
    return volume;
}

/** Merges columns of fine cells into one of coarse cells, which keep the look of the surface. */
class Coarsener {
    /** For each coarse cell: its solid cells; the tops of sheets in it; and the ids of a top and of any cell. */
    private readonly _solid: Int32Array;
    private readonly _sheets: Int32Array;
    private readonly _topIds: Uint8Array;
    private readonly _ids: Uint8Array;
    private readonly _result: Uint8Array;

    /** A column starts `_below` coarse cells under the first of the `count` that are wanted. */
    public constructor(
        private readonly _below: number,
        count: number,
        private readonly _sample: number,
    ) {
        [this._solid, this._sheets] = [0, 1].map(() => new Int32Array(_below + count + 1));
        [this._topIds, this._ids] = [0, 1].map(() => new Uint8Array(_below + count + 1));
        this._result = new Uint8Array(count);
    }

    public add(fine: Uint8Array): void {
        const shift = Math.log2(this._sample);
        // Ground on the world's floor is a sheet only while it is within the first cell.
        for (let at = 0, run = (SHEET_CELLS - 1) << shift; at < fine.length; at++) {
            run = fine[at] === AIR ? 0 : run + 1;
            if (run === 0) continue;
            const cell = at >> shift;
            this._solid[cell]++;
            this._ids[cell] = fine[at];
            if (at + 1 < fine.length && fine[at + 1] !== AIR) continue;
            if (run < SHEET_CELLS << shift) this._sheets[cell]++;
            this._topIds[cell] = fine[at];
        }
    }

    /** A cell is solid if half of it is, or if a sheet covers a quarter of it. One with air above takes the id of the nearest top. */
    public take(): Uint8Array {
        const result = this._result;
        const area = this._sample ** 2;
        for (let at = 0, cell = this._below; at < result.length; at++, cell++) {
            const isSolid = 2 * this._solid[cell] >= area * this._sample || 4 * this._sheets[cell] >= area;
            result[at] = isSolid ? this._topIds[cell] || this._ids[cell] : AIR;
            if (!isSolid && at > 0 && result[at - 1] !== AIR) result[at - 1] = this._topIds[cell] || result[at - 1];
        }
        this._solid.fill(0);
        this._sheets.fill(0);
        this._topIds.fill(0);
        return result;
    }
}
