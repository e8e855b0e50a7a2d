import { ease } from "../../../core/generation/arithmetic.js";
import { Box } from "../../../core/box.js";
import { RECORD, type Placed, type PlacementRequest } from "../../../core/scatter/placement.js";
import { HIDDEN, Runs, type Appearance, type Run, type TileObjects } from "./runs.js";
import type { Viewers } from "./viewers.js";

/** An object shrinks to nothing over this last fraction of the distance at which it is seen. */
const FADE = 0.25;
/** How far the cameras may move before an object's size, and its mesh, are chosen again, as fractions of its distance. */
const FADE_STEP = 0.008;
const SWAP_STEP = 0.03;
/**
 * Each object changes its mesh up to this fraction of the distance early, at random, so that no visible line sweeps the ground.
 */
const SWAP_SPREAD = 0.2;

/** Scratch space: the square of each object's distance to the nearest camera. */
let scratch = new Float64Array(0);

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
        const { range, thinFrom, radius } = this._appearance;
        const { x, z } = this.request.area;
        const count = records.length / RECORD.size;
        this.records = records;
        this.levels = new Uint8Array(count);
        this.sizes = new Float32Array(count);
        this._reaches = new Float32Array(count);
        for (let index = 0; index < count; index++)
            this._reaches[index] = Math.min(thinFrom / Math.sqrt(records[index * RECORD.size + RECORD.rank]), range);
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

    /** Brings levels and sizes up to date, if the viewers have moved enough to change them. */
    public refresh(viewers: Viewers): void {
        if (viewers.travelled <= this._validUntil) return;
        this._validUntil = viewers.travelled + this._measure(this._squaredDistancesTo(viewers));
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
        const { swaps } = this._appearance;
        let slack = Infinity;
        for (let index = 0; index < levels.length; index++) {
            const distance = Math.sqrt(squares[index]);
            const reach = reaches[index];
            const toFade = distance > reach ? distance - reach : reach * (1 - FADE) - distance;
            if (toFade < slack && FADE_STEP * distance < slack) slack = Math.max(toFade, FADE_STEP * distance);
            levels[index] = HIDDEN;
            if (!(distance < reach)) continue;

            const spread = 1 - SWAP_SPREAD * records[index * RECORD.size + RECORD.shade];
            let level = 0;
            for (let swap = 0; swap < swaps.length; swap++) {
                const past = distance - swaps[swap] * spread;
                if (past > 0) level++;
                if (Math.abs(past) < slack && SWAP_STEP * distance < slack)
                    slack = Math.max(Math.abs(past), SWAP_STEP * distance);
            }
            // The size never reaches 0, since a matrix of zeros would give invalid normals.
            sizes[index] = toFade > 0 ? 1 : 0.001 + 0.999 * ease((reach - distance) / (FADE * reach));
            levels[index] = level;
        }
        return slack;
    }
}

function indicesUpTo(count: number): Uint32Array {
    const indices = new Uint32Array(count);
    for (let index = 0; index < count; index++) indices[index] = index;
    return indices;
}
