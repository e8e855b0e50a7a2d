import { ease } from "../../../core/generation/arithmetic.js";
import { Box, type Extent } from "../../../core/box.js";
import { RECORD, type Placed, type PlacementRequest } from "../../../core/scatter/placement.js";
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
const HIDDEN = 255;

/** How a layer's objects change with distance. Lengths are in the terrain's own space. */
export interface Appearance {
    range: number;
    /** An object of rank `r` is seen up to this, divided by the square root of `r`. */
    thinFrom: number;
    /** The distance at which each mesh gives way to the next. */
    swaps: number[];
    /** The radius of a sphere, around an object's origin, that holds the largest object. */
    radius: number;
    /** Two RGB colours that objects lie between. */
    tint: number[] | undefined;
}

/** Floats for one drawn object: its matrix, then its colour if it has one. */
export function strideOf({ tint }: Appearance): number {
    return tint ? 20 : 16;
}

/** The objects of one tile that are drawn with one mesh. */
export class Run {
    /** Translations are measured from the tile's corner. */
    public instances = new Float32Array(0);
    public count = 0;
    public readonly bounds = new Box();
    /** Counts the changes to its content. */
    public stamp = 0;

    public constructor(
        public readonly x: number,
        public readonly z: number,
        /** Which of the layer's meshes. */
        public readonly level: number,
    ) {}
}

let sizes = new Float32Array(0);
let levels = new Uint8Array(0);
const NOTHING = new Box();

/** The objects of one tier in one square. */
export class Tile {
    public records: Float32Array = new Float32Array(0);
    public readonly bounds = new Box();
    /** One for each of the layer's meshes, as of the last `refresh`. */
    public readonly runs: Run[];
    /** The runs are valid until `Viewers.travelled` passes this. */
    private _validUntil = -Infinity;
    private _instances = new Float32Array(0);

    public constructor(
        public readonly request: PlacementRequest,
        private readonly _appearance: Appearance,
    ) {
        this.runs = Array.from(
            { length: _appearance.swaps.length + 1 },
            (_, level) => new Run(request.area.x, request.area.z, level),
        );
    }

    public get count(): number {
        return this.records.length / RECORD.size;
    }

    public get bytes(): number {
        return this.records.byteLength + this._instances.byteLength;
    }

    public fill({ records, bounds }: Placed): void {
        this.records = records;
        this._surround(bounds, this.bounds);
        this._validUntil = -Infinity;
    }

    /** Brings sizes and meshes up to date, if the viewers have moved enough to change them. */
    public refresh(viewers: Viewers): void {
        if (viewers.travelled <= this._validUntil) return;
        const stride = strideOf(this._appearance);
        this._measure(viewers);
        let floats = 0;
        for (const run of this.runs) floats += run.count * stride;
        if (floats > this._instances.length) this._instances = new Float32Array(Math.min(2 * floats, this.count * stride));
        for (let level = 0, start = 0; level < this.runs.length; level++) {
            const run = this.runs[level];
            run.stamp++;
            if (run.count === 0) continue;
            run.instances = this._instances.subarray(start, start + run.count * stride);
            start += run.count * stride;
            this._write(run, stride);
        }
    }

    /** Chooses each object's size and mesh, and works out how far the cameras can move before that must be done again. */
    private _measure({ places, travelled }: Viewers): void {
        const { records, runs, count } = this;
        const { range, thinFrom, swaps } = this._appearance;
        const { x, z } = this.request.area;
        if (count > sizes.length) {
            sizes = new Float32Array(count);
            levels = new Uint8Array(count);
        }
        for (const run of runs) run.count = 0;
        let slack = Infinity;
        for (let index = 0; index < count; index++) {
            const at = index * RECORD.size;
            let least = Infinity;
            for (let place = 0; place < places.length; place += 4) {
                const alongX = x + records[at + RECORD.position] - places[place];
                const alongY = (records[at + RECORD.position + 1] - places[place + 1]) * places[place + 3];
                const alongZ = z + records[at + RECORD.position + 2] - places[place + 2];
                const squared = alongX * alongX + alongY * alongY + alongZ * alongZ;
                if (squared < least) least = squared;
            }
            const distance = Math.sqrt(least);
            const thinned = thinFrom / Math.sqrt(records[at + RECORD.rank]);
            const reach = thinned < range ? thinned : range;
            const toFade = distance > reach ? distance - reach : reach * (1 - FADE) - distance;
            if (toFade < slack) slack = Math.min(slack, Math.max(toFade, FADE_STEP * distance));
            levels[index] = HIDDEN;
            if (!(distance < reach)) continue;

            const spread = 1 - SWAP_SPREAD * records[at + RECORD.shade];
            let level = 0;
            for (let swap = 0; swap < swaps.length; swap++) {
                const past = distance - swaps[swap] * spread;
                if (past > 0) level++;
                if (Math.abs(past) < slack) slack = Math.min(slack, Math.max(Math.abs(past), SWAP_STEP * distance));
            }
            // The size never reaches 0, since a matrix of zeros would give invalid normals.
            sizes[index] = toFade > 0 ? 1 : 0.001 + 0.999 * ease((reach - distance) / (FADE * reach));
            levels[index] = level;
            runs[level].count++;
        }
        this._validUntil = travelled + slack;
    }

    private _write(run: Run, stride: number): void {
        const { level } = run;
        const { records, count } = this;
        const { tint } = this._appearance;
        const out = run.instances;
        const feet = run.bounds.copyFrom(NOTHING);
        for (let index = 0, to = 0; index < count; index++) {
            if (levels[index] !== level) continue;
            const at = index * RECORD.size;
            const size = sizes[index];
            for (let axis = 0; axis < 3; axis++) {
                const from = at + RECORD.axes + 3 * axis;
                out[to + 4 * axis] = records[from] * size;
                out[to + 4 * axis + 1] = records[from + 1] * size;
                out[to + 4 * axis + 2] = records[from + 2] * size;
            }
            const x = records[at + RECORD.position];
            const y = records[at + RECORD.position + 1];
            const z = records[at + RECORD.position + 2];
            out[to + 12] = x;
            out[to + 13] = y;
            out[to + 14] = z;
            out[to + 15] = 1;
            if (x < feet.minX) feet.minX = x;
            if (y < feet.minY) feet.minY = y;
            if (z < feet.minZ) feet.minZ = z;
            if (x > feet.maxX) feet.maxX = x;
            if (y > feet.maxY) feet.maxY = y;
            if (z > feet.maxZ) feet.maxZ = z;
            if (tint) {
                const shade = records[at + RECORD.shade];
                for (let channel = 0; channel < 3; channel++) {
                    out[to + 16 + channel] = tint[channel] + shade * (tint[3 + channel] - tint[channel]);
                }
                out[to + 19] = 1;
            }
            to += stride;
        }
        this._surround(feet, run.bounds);
    }

    /**
     * Turns the bounds of the objects' origins, relative to the tile's corner, into bounds of whole objects in the terrain's
     * space.
     */
    private _surround(feet: Extent, result: Box): void {
        const { radius } = this._appearance;
        const { x, z } = this.request.area;
        result.minX = feet.minX + x - radius;
        result.minY = feet.minY - radius;
        result.minZ = feet.minZ + z - radius;
        result.maxX = feet.maxX + x + radius;
        result.maxY = feet.maxY + radius;
        result.maxZ = feet.maxZ + z + radius;
    }
}
