import { ease } from "../../../core/generation/arithmetic.js";
import { Box } from "../../../core/box.js";
import { RECORD, type Placed, type PlacementRequest } from "../../../core/scatter/placement.js";
import { countMeshes, Runs, type Appearance, type Run, type TileObjects } from "./runs.js";
import type { Viewers } from "./viewers.js";

/** An object shrinks to nothing over this last fraction of the distance at which it is seen. */
export const SHRINK = 0.25;
/** Two levels cross-fade between these fractions of the distance of their swap. */
export const CROSS_FADE = { from: 0.83, to: 0.97 };
/** How far the cameras may move before an object's size, and its mesh, are chosen again, as fractions of its distance. */
const SHRINK_STEP = 0.008;
const SWAP_STEP = 0.03;
/**
 * Where levels do not cross-fade, each object changes its mesh up to this fraction of the distance early, at random, so that no
 * visible line sweeps the ground.
 */
const SWAP_SPREAD = 0.2;

/** These two limit `stepOf`, by which a camera's frustum is also widened. The second is in metres. */
const STEP_SHARE = 0.7;
const LONGEST_STEP = 2;

/** Scratch space: the square of each object's distance to the nearest camera. */
let scratch = new Float64Array(0);

/** The distance up to which an object of a rank is seen. */
export function reachOf(rank: number, { thinFrom, range }: Appearance): number {
    return Math.min(thinFrom / Math.sqrt(rank), range);
}

/**
 * Metres that the cameras may move before a pass is culled again. Tiles are refreshed that much ahead of need, so it is only a
 * part of the shortest way that they stay valid for. A layer with one level is culled whenever a camera moves.
 */
export function stepOf({ thinFrom, swaps }: Appearance): number {
    if (swaps.length === 0) return 0;
    const shortest = Math.min(SHRINK_STEP * (1 - SHRINK) * thinFrom, SWAP_STEP * (1 - SWAP_SPREAD) * swaps[0]);
    return Math.min(STEP_SHARE * shortest, LONGEST_STEP);
}

/** The objects of one tier in one square. */
export class Tile implements TileObjects {
    public records: Float32Array = new Float32Array(0);
    public levels = new Uint8Array(0);
    public sizes = new Float32Array(0);
    public stamp = 0;
    /** Contains its whole objects, in the terrain's space. */
    public readonly bounds = new Box();
    /** Levels and sizes are valid until `Viewers.travelled` passes this. */
    private _validUntil = -Infinity;
    /** The distance up to which each object is seen. */
    private _reaches = new Float32Array(0);
    private readonly _all: Runs;

    public constructor(
        public readonly request: PlacementRequest,
        private readonly _appearance: Appearance,
    ) {
        this._all = this.createRuns();
    }

    public get count(): number {
        return this.levels.length;
    }

    public get bytes(): number {
        return [this.records, this.levels, this.sizes, this._reaches].reduce(
            (sum, list) => sum + list.byteLength,
            this._all.bytes,
        );
    }

    public fill({ records, bounds }: Placed): void {
        const { radius } = this._appearance;
        const { x, z } = this.request.area;
        const count = records.length / RECORD.size;
        this.records = records;
        this.levels = new Uint8Array(count);
        this.sizes = new Float32Array(count);
        this._reaches = new Float32Array(count);
        for (let index = 0; index < count; index++)
            this._reaches[index] = reachOf(records[index * RECORD.size + RECORD.rank], this._appearance);
        const feet = new Box(bounds.minX + x, bounds.minY, bounds.minZ + z, bounds.maxX + x, bounds.maxY, bounds.maxZ + z);
        this.bounds.copyFrom(feet).grow(radius);
        this._validUntil = -Infinity;
    }

    /** For a pass that draws only some of the objects. */
    public createRuns(): Runs {
        return new Runs(this, this._appearance, this.request.area.x, this.request.area.z);
    }

    /** All of its objects that are drawn, as one run for each of the layer's meshes. */
    public runsFor(viewers: Viewers): readonly Run[] {
        const all = this._all;
        if (!all.isChosen) all.choose(indicesUpTo(this.count));
        this.refresh(viewers);
        all.update();
        return all.byLevel;
    }

    /** Makes sure that levels and sizes are valid, and stay so for one more `stepOf` the viewers. */
    public refresh(viewers: Viewers): void {
        const step = stepOf(this._appearance);
        if (viewers.travelled + step <= this._validUntil) return;
        this._validUntil = viewers.travelled + Math.max(this._measure(this._squaredDistancesTo(viewers)), step);
        this.stamp++;
    }

    private _squaredDistancesTo({ places }: Viewers): Float64Array {
        const { records, count } = this;
        if (count > scratch.length) scratch = new Float64Array(count);
        const squares = scratch.fill(Infinity, 0, count);
        for (let place = 0; place < places.length; place += 4) {
            const x = places[place] - this.request.area.x;
            const y = places[place + 1];
            const z = places[place + 2] - this.request.area.z;
            const heightWeight = places[place + 3];
            for (let index = 0; index < count; index++) {
                const at = index * RECORD.size + RECORD.position;
                const alongX = records[at] - x;
                const alongY = (records[at + 1] - y) * heightWeight;
                const alongZ = records[at + 2] - z;
                const square = alongX * alongX + alongY * alongY + alongZ * alongZ;
                if (square < squares[index]) squares[index] = square;
            }
        }
        return squares;
    }

    /** Chooses each object's size and mesh. Returns how far the cameras can move before that must be done again. */
    private _measure(squares: Float64Array): number {
        const { records, levels, sizes, _reaches: reaches } = this;
        const { swaps, isCrossFaded } = this._appearance;
        const allMeshes = (1 << countMeshes(this._appearance)) - 1;
        let slack = Infinity;
        for (let index = 0; index < levels.length; index++) {
            const distance = Math.sqrt(squares[index]);
            const reach = reaches[index];
            const toShrink = distance > reach ? distance - reach : reach * (1 - SHRINK) - distance;
            if (toShrink < slack && SHRINK_STEP * distance < slack) slack = Math.max(toShrink, SHRINK_STEP * distance);
            levels[index] = 0;
            if (!(distance < reach)) continue;

            // A mesh is listed a step before it begins to fade in, and until a step after it has faded out.
            const spread = 1 - SWAP_SPREAD * records[index * RECORD.size + RECORD.shade];
            const nextBegins = isCrossFaded ? CROSS_FADE.from - SWAP_STEP : spread;
            const lastEnds = isCrossFaded ? CROSS_FADE.to + SWAP_STEP : spread;
            let meshes = allMeshes;
            for (let swap = 0; swap < swaps.length; swap++) {
                const pastBeginning = distance - swaps[swap] * nextBegins;
                const pastEnd = distance - swaps[swap] * lastEnds;
                if (pastBeginning <= 0) meshes &= ~(2 << swap);
                if (pastEnd > 0) meshes &= ~(1 << swap);
                const toChange = Math.min(Math.abs(pastBeginning), Math.abs(pastEnd));
                slack = Math.min(slack, Math.max(toChange, SWAP_STEP * Math.min(distance, swaps[swap])));
            }
            // The size never reaches 0, since a matrix of zeros would give invalid normals.
            sizes[index] = toShrink > 0 ? 1 : 0.001 + 0.999 * ease((reach - distance) / (SHRINK * reach));
            levels[index] = meshes;
        }
        return slack;
    }
}

function indicesUpTo(count: number): Uint32Array {
    const indices = new Uint32Array(count);
    for (let index = 0; index < count; index++) indices[index] = index;
    return indices;
}
