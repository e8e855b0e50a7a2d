// A branching network of streams, any part of which can be found alone. Each point of a jittered hexagonal lattice drains to a
// lower neighbour, as in the first level of Gaillard et al., "Dendry", 2019. Lengths are layout units.
import { hash } from "../arithmetic.js";
import type { FieldFunction } from "../splineField.js";
import { UPLIFT } from "../world.js";

/** The distance between neighbouring junctions, and between rows of them. */
export const SPACING = 270;
export const ROW_SPACING = 234;
/** How far a junction strays from its lattice point along each axis, as a share of the spacing. */
const JITTER = 0.3;
/** A stream grows no further once this many junctions drain through it. */
export const FULL_CATCHMENT = 7;
/** The steps to the six neighbours. Each row is shifted by half a column from the one before. */
const COLUMN_STEPS = [1, 0, -1, -1, 0, 1];
const ROW_STEPS = [0, 1, 1, 0, -1, -1];
// The cache wraps round in both directions. It is wide because callers sample in rows.
const CACHE_COLUMNS = 256;
const CACHE_ROWS = 32;

/** A reach of stream from one junction to the next, and its valley. The first four are at its top. */
export interface Reach {
    x: number;
    z: number;
    /** From 0 to 1. */
    depth: number;
    halfWidth: number;
    /** How each of those has changed at its bottom. */
    runX: number;
    runZ: number;
    deepening: number;
    widening: number;
    /** 1 divided by the square of its length. */
    perSquare: number;
}

export interface Junction {
    column: number;
    row: number;
    x: number;
    z: number;
    uplift: number;
    /** Water runs towards lower levels. */
    level: number;
    /** How strongly it draws its neighbours' water. Uneven pulls make streams merge, where they would run side by side. */
    pull: number;
    /** The index of the neighbour that it drains to, or -1 for none. It is found on first use, as is the catchment. */
    outlet: number | undefined;
    catchment: number | undefined;
    /** `Reaches` keeps the reach below the junction here. */
    reach: Reach | undefined;
}

export class Streams {
    private readonly _cache = new Array<Junction | undefined>(CACHE_COLUMNS * CACHE_ROWS).fill(undefined);
    private readonly _channels = new Float64Array(3);

    public constructor(
        private readonly _layout: FieldFunction,
        private readonly _seed: number,
    ) {}

    public junctionAt(column: number, row: number): Junction {
        const slot = (row & (CACHE_ROWS - 1)) * CACHE_COLUMNS + (column & (CACHE_COLUMNS - 1));
        const cached = this._cache[slot];
        if (cached?.column === column && cached.row === row) return cached;

        const bits = hash(column | 0, row | 0, this._seed);
        const x = (column + 0.5 * row + JITTER * ((bits >>> 22) / 512 - 1)) * SPACING;
        const z = (row + JITTER * (((bits >>> 12) & 1023) / 512 - 1)) * ROW_SPACING;
        const chance = (bits & 4095) / 4096;
        this._layout(x, z, this._channels, 0);
        const [uplift, inland] = this._channels;
        // The distance from the shore leads water over level ground and out to sea.
        const level = uplift * UPLIFT + 0.03 * inland;
        const pull = 0.15 + chance * chance;
        const junction = { column, row, x, z, uplift, level, pull, outlet: undefined, catchment: undefined, reach: undefined };
        this._cache[slot] = junction;
        return junction;
    }

    /** The junction that this one drains to, unless it lies in a hollow. */
    public downstreamOf(junction: Junction): Junction | undefined {
        const outlet = this._outletOf(junction);
        return outlet < 0 ? undefined : this._neighbourOf(junction, outlet);
    }

    /** How many junctions drain through this one, itself included, up to `FULL_CATCHMENT`. It never falls downstream. */
    public catchmentOf(junction: Junction): number {
        junction.catchment ??= this._count(junction, FULL_CATCHMENT);
        return junction.catchment;
    }

    private _count(junction: Junction, most: number): number {
        let count = 1;
        for (let side = 0; side < 6 && count < most; side++) {
            const neighbour = this._neighbourOf(junction, side);
            const isTributary = neighbour.level > junction.level && this._outletOf(neighbour) === (side + 3) % 6;
            if (isTributary) count += this._count(neighbour, most - count);
        }
        return count;
    }

    private _outletOf(junction: Junction): number {
        if (junction.outlet !== undefined) return junction.outlet;
        let outlet = -1;
        let strongest = 0;
        for (let side = 0; side < 6; side++) {
            const neighbour = this._neighbourOf(junction, side);
            const draw = (junction.level - neighbour.level) * neighbour.pull;
            if (draw <= strongest) continue;
            strongest = draw;
            outlet = side;
        }
        junction.outlet = outlet;
        return outlet;
    }

    private _neighbourOf({ column, row }: Junction, side: number): Junction {
        return this.junctionAt(column + COLUMN_STEPS[side], row + ROW_STEPS[side]);
    }
}
