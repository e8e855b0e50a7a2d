import type { Point } from "../tree/view.js";
import { AIR, Volume, type ColumnGenerator, type Layers } from "./volume.js";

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
    const [sample, step, cell] = [meshSample(levels), 1 << levels.log, cellSizeOf(levels)];
    // The margins are left out where they are beyond the world.
    const first = corner.y > minY ? -1 : 0;
    const count = Math.min(size.y + 1, Math.ceil((maxY - corner.y) / cell)) - first;
    const bottom = corner.y + first * cell;
    const fine = new Uint8Array(Math.min(count * sample, Math.ceil((maxY - bottom) / step)));
    const coarsener = sample > 1 ? new Coarsener(count, sample) : undefined;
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
    /** For each coarse cell: its solid cells; the columns in which it holds a top, and an underside; and what to show. */
    private readonly _solid: Int32Array;
    private readonly _tops: Int32Array;
    private readonly _undersides: Int32Array;
    private readonly _topIds: Uint8Array;
    private readonly _ids: Uint8Array;
    private readonly _result: Uint8Array;

    public constructor(
        count: number,
        private readonly _sample: number,
    ) {
        [this._solid, this._tops, this._undersides] = [0, 1, 2].map(() => new Int32Array(count));
        [this._topIds, this._ids, this._result] = [0, 1, 2].map(() => new Uint8Array(count));
    }

    public add(fine: Uint8Array): void {
        const shift = Math.log2(this._sample);
        for (let at = 0; at < fine.length; at++) {
            if (fine[at] === AIR) continue;
            const cell = at >> shift;
            this._solid[cell]++;
            this._ids[cell] = fine[at];
            if (at > 0 && fine[at - 1] === AIR) this._undersides[cell]++;
            if (at + 1 < fine.length && fine[at + 1] !== AIR) continue;
            this._tops[cell]++;
            this._topIds[cell] = fine[at];
        }
    }

    /** A cell is solid if half of it is, or if a sheet spans it. One with air above takes the id of the nearest top. */
    public take(): Uint8Array {
        const [result, area] = [this._result, this._sample ** 2];
        for (let cell = 0; cell < result.length; cell++) {
            const rests = cell > 0 && result[cell - 1] !== AIR && this._undersides[cell] * 2 < area;
            const isSolid = 2 * this._solid[cell] >= area * this._sample || (!rests && 4 * this._tops[cell] >= area);
            result[cell] = isSolid ? this._topIds[cell] || this._ids[cell] : AIR;
            if (!isSolid && rests && this._topIds[cell] !== AIR) result[cell - 1] = this._topIds[cell];
        }
        for (const counts of [this._solid, this._tops, this._undersides, this._topIds]) counts.fill(0);
        return result;
    }
}
