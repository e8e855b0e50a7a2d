import { Box } from "../../../core/box.js";
import { ALL_BUT_NEAR_PLANE, ALL_PLANES, Frustum, OUTSIDE } from "../../../core/tree/frustum.js";
import { Run, strideOf, type Tile } from "./tile.js";
import type { TileSet } from "./tileSet.js";
import type { Viewers } from "./viewers.js";

/** How far a cascade may move before it is culled again: this fraction of its width, and at least this many metres. */
const MARGIN_SHARE = 0.06;
const LEAST_MARGIN = 3;

/** Chooses what one pass draws of one layer. */
export interface Culler {
    /** The memory taken by its copies of objects. */
    readonly bytes: number;
    cull(frustum: Frustum, viewers: Viewers, take: (run: Run) => void): void;
}

/** Culls for a camera or a mirror. It takes every run that touches the frustum, without testing single objects. */
export class ViewCuller implements Culler {
    public readonly bytes = 0;

    public constructor(private readonly _set: TileSet) {}

    public cull(frustum: Frustum, viewers: Viewers, take: (run: Run) => void): void {
        const tiles = this._set.filled;
        for (let index = 0; index < tiles.length; index++) {
            const tile = tiles[index];
            const straddled = frustum.classify(tile.bounds, ALL_PLANES);
            if (straddled === OUTSIDE) continue;
            tile.refresh(viewers);
            for (let level = 0; level < tile.runs.length; level++) {
                const run = tile.runs[level];
                if (run.count > 0 && frustum.classify(run.bounds, straddled) !== OUTSIDE) take(run);
            }
        }
    }
}

/**
 * Culls for a shadow cascade. That can be much smaller than a tile, so it tests single objects. It culls against a slightly
 * larger volume, which is kept until the cascade leaves it, so that most frames find the same objects and upload nothing.
 */
export class CascadeCuller implements Culler {
    private readonly _held = new Frustum();
    private readonly _gap = new Frustum();
    /** The bounds of all the layer's tiles. */
    private readonly _bounds = new Box();
    private _margin = 0;
    private _revision = -1;
    /** The tiles that touch the held volume, each with a part for each of its runs. */
    private _near: { tile: Tile; parts: RunPart[] }[] = [];

    public constructor(private readonly _set: TileSet) {}

    public get bytes(): number {
        return this._near.flatMap(({ parts }) => parts).reduce((sum, part) => sum + part.instances.buffer.byteLength, 0);
    }

    public cull(frustum: Frustum, viewers: Viewers, take: (run: Run) => void): void {
        const { filled, revision, appearance } = this._set;
        const hasNewTiles = revision !== this._revision;
        if (hasNewTiles) {
            this._revision = revision;
            this._bounds.copyFrom(new Box());
            for (const tile of filled) this._bounds.include(tile.bounds);
        }
        const hasMoved = filled.length > 0 && this._hold(frustum);
        if (hasMoved || hasNewTiles) this._listTiles();
        for (let index = 0; index < this._near.length; index++) {
            const { tile, parts } = this._near[index];
            tile.refresh(viewers);
            for (let level = 0; level < parts.length; level++) {
                const run = tile.runs[level];
                const part = parts[level];
                if (hasMoved || part.wholeStamp !== run.stamp) part.cut(run, this._held, appearance.radius, strideOf(appearance));
                if (part.count > 0) take(part);
            }
        }
    }

    /** Moves the held volume if the frustum has left it. Returns whether it moved. */
    private _hold({ planes }: Frustum): boolean {
        const held = this._held.planes;
        // The first two planes face each other.
        const margin = Math.max(MARGIN_SHARE * (planes[3] + planes[7]), LEAST_MARGIN);
        // The held volume still contains the frustum wherever each held plane minus the new one is positive, even if the sun
        // turns.
        for (let at = 0; at < held.length; at++) this._gap.planes[at] = held[at] - planes[at];
        const isSameSize = Math.abs(margin - this._margin) < 0.1 * margin;
        if (isSameSize && this._gap.classify(this._bounds, ALL_BUT_NEAR_PLANE) === 0) return false;
        this._margin = margin;
        held.set(planes);
        for (let at = 3; at < held.length; at += 4) held[at] += margin;
        return true;
    }

    private _listTiles(): void {
        const known = new Map(this._near.map((entry) => [entry.tile, entry]));
        this._near = this._set.filled
            .filter((tile) => this._held.classify(tile.bounds, ALL_BUT_NEAR_PLANE) !== OUTSIDE)
            .map((tile) => known.get(tile) ?? { tile, parts: tile.runs.map(({ x, z, level }) => new RunPart(x, z, level)) });
    }
}

/** Scratch space for the planes that a run straddles, relative to its corner and pushed out by its objects' radius. */
const sides = new Float64Array(24);
let kept = new Uint32Array(0);

/** A copy of those objects of a run that touch a volume. Its stamp changes only if that content does. */
class RunPart extends Run {
    public wholeStamp = -1;

    public cut(whole: Run, volume: Frustum, radius: number, stride: number): void {
        this.wholeStamp = whole.stamp;
        const straddled = whole.count > 0 ? volume.classify(whole.bounds, ALL_BUT_NEAR_PLANE) : OUTSIDE;
        const count = straddled === OUTSIDE ? 0 : findKept(whole, volume, straddled, radius, stride);
        let isSame = count === this.count;
        if (!isSame) {
            const { buffer } = this.instances;
            const bytes = 4 * count * stride;
            this.instances = new Float32Array(
                bytes > buffer.byteLength ? new ArrayBuffer(bytes + (bytes >> 2)) : buffer,
                0,
                count * stride,
            );
            this.count = count;
        }
        const from = whole.instances;
        const to = this.instances;
        for (let index = 0, at = 0; index < count; index++) {
            for (let source = kept[index], end = at + stride; at < end; at++, source++) {
                if (to[at] === from[source]) continue;
                to[at] = from[source];
                isSame = false;
            }
        }
        this.bounds.copyFrom(whole.bounds);
        if (!isSame) this.stamp++;
    }
}

/** Fills `kept` with the first float of each object that is inside all planes in `mask`, and returns their number. */
function findKept({ instances, count, x, z }: Run, { planes }: Frustum, mask: number, radius: number, stride: number): number {
    let end = 0;
    for (let at = 0; at < planes.length; at += 4) {
        if (!(mask & (1 << (at / 4)))) continue;
        for (let axis = 0; axis < 3; axis++) sides[end++] = planes[at + axis];
        sides[end++] = planes[at + 3] + planes[at] * x + planes[at + 2] * z + radius;
    }
    if (count > kept.length) kept = new Uint32Array(2 * count);
    let found = 0;
    for (let at = 0; at < instances.length; at += stride) {
        const footX = instances[at + 12];
        const footY = instances[at + 13];
        const footZ = instances[at + 14];
        let side = 0;
        while (side < end && sides[side] * footX + sides[side + 1] * footY + sides[side + 2] * footZ + sides[side + 3] >= 0)
            side += 4;
        if (side === end) kept[found++] = at;
    }
    return found;
}
