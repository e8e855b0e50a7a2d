import { Box } from "../../../core/box.js";
import { RECORD } from "../../../core/scatter/placement.js";

/** A layer has at most this many meshes, since each takes one bit of a byte. */
const MAX_LEVELS = 8;

/** How a layer's objects change with distance. Lengths are in the terrain's own space. */
export interface Appearance {
    range: number;
    /** An object of rank `r` is seen up to this, divided by the square root of `r`. */
    thinFrom: number;
    /** The distance at which each mesh gives way to the next. */
    swaps: number[];
    /** Whether an object near a swap is drawn with both meshes. */
    isCrossFaded?: boolean;
    /** Whether the last swap is to impostors, so that no mesh is drawn beyond it. */
    hasImpostors?: boolean;
    /** The radius of a sphere, around an object's origin, that holds the largest object. */
    radius: number;
    /** Two RGB colours that objects lie between. */
    tint: number[] | undefined;
}

/** Floats for one drawn object: its matrix, then its colour if it has one. */
export function strideOf({ tint }: Appearance): number {
    return tint ? 20 : 16;
}

export function countMeshes({ swaps, hasImpostors }: Appearance): number {
    return hasImpostors ? swaps.length : swaps.length + 1;
}

/** A tile's objects, as the cameras see them now. */
export interface TileObjects {
    readonly records: Float32Array;
    /** For each object: a bit for each of the layer's meshes that it is drawn with; and how far it has shrunk, from 0 to 1. */
    readonly levels: Uint8Array;
    readonly sizes: Float32Array;
    /** Rises whenever any of those may have changed. */
    readonly stamp: number;
}

/** Objects of one tile that are drawn with one mesh. */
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

/** Scratch space: the number of objects of each level. */
const counts = new Int32Array(MAX_LEVELS);

/** Some of a tile's objects, as one run for each of the layer's meshes. A run is written only if one of its objects has changed. */
export class Runs {
    public readonly byLevel: Run[];
    /** The indices of its objects in the tile, and the level and size that each was last written with. */
    private _members: Uint32Array = new Uint32Array(0);
    private _levels = new Uint8Array(0);
    private _sizes = new Float32Array(0);
    private _records: Float32Array | undefined;
    /** The tile's stamp at the last update, or -1 if all runs must be written again. */
    private _stamp = -1;

    /** `x` and `z` are the tile's corner. */
    public constructor(
        private readonly _tile: TileObjects,
        private readonly _appearance: Appearance,
        x: number,
        z: number,
    ) {
        this.byLevel = Array.from({ length: countMeshes(_appearance) }, (_, level) => new Run(x, z, level));
    }

    public get bytes(): number {
        const lists = this._members.byteLength + this._levels.byteLength + this._sizes.byteLength;
        return this.byLevel.reduce((sum, run) => sum + run.instances.buffer.byteLength, lists);
    }

    /** False until its objects have been chosen, and again once the tile has been given others. */
    public get isChosen(): boolean {
        return this._records === this._tile.records;
    }

    /** Copies the indices of the objects that it is to hold. */
    public choose(members: Uint32Array): void {
        const old = this._members;
        if (this.isChosen && members.length === old.length && members.every((index, at) => index === old[at])) return;
        this._records = this._tile.records;
        this._members = members.slice();
        this._levels = new Uint8Array(members.length);
        this._sizes = new Float32Array(members.length);
        this._stamp = -1;
    }

    /** Brings the runs up to date with the tile. */
    public update(): void {
        if (this._stamp === this._tile.stamp) return;
        counts.fill(0, 0, this.byLevel.length);
        const isNew = this._stamp < 0;
        const outdated = this._findChanges();
        this._stamp = this._tile.stamp;
        for (const run of this.byLevel) {
            if (!isNew && !(outdated & (1 << run.level))) continue;
            run.stamp++;
            resize(run, counts[run.level], strideOf(this._appearance));
            this._write(run);
        }
    }

    /** Counts the objects of each level. Returns a bit for each level whose run must be written again. */
    private _findChanges(): number {
        const { _members: members, _levels: levels, _sizes: sizes } = this;
        const { levels: newLevels, sizes: newSizes } = this._tile;
        let outdated = 0;
        for (let at = 0; at < members.length; at++) {
            const level = newLevels[members[at]];
            const size = newSizes[members[at]];
            for (let bit = 0; level >> bit; bit++) counts[bit] += (level >> bit) & 1;
            if (level === levels[at] && size === sizes[at]) continue;
            outdated |= size === sizes[at] ? level ^ levels[at] : level | levels[at];
            levels[at] = level;
            sizes[at] = size;
        }
        return outdated;
    }

    private _write({ level, instances: out, bounds, x: cornerX, z: cornerZ }: Run): void {
        const { _members: members, _levels: levels, _sizes: sizes } = this;
        const { records } = this._tile;
        const { tint, radius } = this._appearance;
        const stride = strideOf(this._appearance);
        let minX = Infinity;
        let minY = Infinity;
        let minZ = Infinity;
        let maxX = -Infinity;
        let maxY = -Infinity;
        let maxZ = -Infinity;
        for (let member = 0, to = 0; to < out.length; member++) {
            if (!(levels[member] & (1 << level))) continue;
            const at = members[member] * RECORD.size;
            const size = sizes[member];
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
            if (x < minX) minX = x;
            if (y < minY) minY = y;
            if (z < minZ) minZ = z;
            if (x > maxX) maxX = x;
            if (y > maxY) maxY = y;
            if (z > maxZ) maxZ = z;
            if (tint) {
                const shade = records[at + RECORD.shade];
                for (let channel = 0; channel < 3; channel++) {
                    out[to + 16 + channel] = tint[channel] + shade * (tint[3 + channel] - tint[channel]);
                }
                out[to + 19] = 1;
            }
            to += stride;
        }
        bounds.minX = minX + cornerX - radius;
        bounds.minY = minY - radius;
        bounds.minZ = minZ + cornerZ - radius;
        bounds.maxX = maxX + cornerX + radius;
        bounds.maxY = maxY + radius;
        bounds.maxZ = maxZ + cornerZ + radius;
    }
}

/** Keeps the run's memory, unless that is too little or far too much. New memory has a quarter to spare. */
function resize(run: Run, count: number, stride: number): void {
    if (count === run.count) return;
    const { buffer } = run.instances;
    const bytes = 4 * count * stride;
    const fits = bytes <= buffer.byteLength && 3 * bytes >= buffer.byteLength;
    run.instances = new Float32Array(fits ? buffer : new ArrayBuffer(bytes + (bytes >> 2)), 0, count * stride);
    run.count = count;
}
