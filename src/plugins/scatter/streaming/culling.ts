import { Box } from "../../../core/box.js";
import { ALL_BUT_NEAR_PLANE, Frustum, OUTSIDE } from "../../../core/tree/frustum.js";
import { RECORD } from "../../../core/scatter/placement.js";
import type { Run, Runs } from "./runs.js";
import type { Tile } from "./tile.js";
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
    /** The tiles' bounds side by side, six numbers each. Most tiles are outside, and are then never fetched from memory. */
    private _bounds = new Float64Array(0);
    private _revision = -1;

    public constructor(private readonly _set: TileSet) {}

    public cull(frustum: Frustum, viewers: Viewers, take: (run: Run) => void): void {
        const tiles = this._set.filled;
        if (this._revision !== this._set.revision) this._copyBounds();
        for (let index = 0; index < tiles.length; index++) {
            const straddled = classifyAt(this._bounds, 6 * index, frustum.planes);
            if (straddled === OUTSIDE) continue;
            const runs = tiles[index].runsFor(viewers);
            for (let level = 0; level < runs.length; level++) {
                const run = runs[level];
                if (run.count > 0 && frustum.classify(run.bounds, straddled) !== OUTSIDE) take(run);
            }
        }
    }

    private _copyBounds(): void {
        const { filled, revision } = this._set;
        this._revision = revision;
        if (6 * filled.length > this._bounds.length) this._bounds = new Float64Array(12 * filled.length);
        filled.forEach(({ bounds: { minX, minY, minZ, maxX, maxY, maxZ } }, index) =>
            this._bounds.set([minX, minY, minZ, maxX, maxY, maxZ], 6 * index),
        );
    }
}

/** As `Frustum.classify` with all planes, for a box that is stored as its least corner and then its greatest. */
function classifyAt(boxes: Float64Array, at: number, planes: Frustum["planes"]): number {
    let straddled = 0;
    for (let plane = 0; plane < 6; plane++) {
        let least = planes[4 * plane + 3];
        let greatest = least;
        for (let axis = 0; axis < 3; axis++) {
            const slope = planes[4 * plane + axis];
            least += slope * boxes[at + axis + (slope < 0 ? 3 : 0)];
            greatest += slope * boxes[at + axis + (slope < 0 ? 0 : 3)];
        }
        if (greatest < 0) return OUTSIDE;
        if (least < 0) straddled |= 1 << plane;
    }
    return straddled;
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
    /** The tiles that touch the held volume, each with its objects that do; or with no `part`, if it lies wholly inside. */
    private _near: { tile: Tile; part: Runs | undefined }[] = [];

    public constructor(private readonly _set: TileSet) {}

    public get bytes(): number {
        return this._near.reduce((sum, { part }) => sum + (part?.bytes ?? 0), 0);
    }

    public cull(frustum: Frustum, viewers: Viewers, take: (run: Run) => void): void {
        const { filled, revision } = this._set;
        const hasNewTiles = revision !== this._revision;
        if (hasNewTiles) {
            this._revision = revision;
            this._bounds.copyFrom(new Box());
            for (const tile of filled) this._bounds.include(tile.bounds);
        }
        const hasMoved = filled.length > 0 && this._hold(frustum);
        if (hasMoved || hasNewTiles) this._listTiles(hasMoved);
        for (let index = 0; index < this._near.length; index++) {
            const { tile, part } = this._near[index];
            tile.refresh(viewers);
            part?.update();
            const runs = part?.byLevel ?? tile.runsFor(viewers);
            for (let level = 0; level < runs.length; level++) if (runs[level].count > 0) take(runs[level]);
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

    private _listTiles(hasMoved: boolean): void {
        const parts = new Map(this._near.map(({ tile, part }) => [tile, part]));
        this._near = [];
        for (const tile of this._set.filled) {
            const straddled = this._held.classify(tile.bounds, ALL_BUT_NEAR_PLANE);
            if (straddled === OUTSIDE) continue;
            const part = straddled === 0 ? undefined : (parts.get(tile) ?? tile.createRuns());
            if (part && (hasMoved || !part.isChosen))
                part.choose(findInside(tile, this._held, straddled, this._set.appearance.radius));
            this._near.push({ tile, part });
        }
    }
}

/** Scratch space for the planes that a tile straddles, relative to its corner and pushed out by its objects' radius. */
const sides = new Float64Array(24);
let scratch = new Uint32Array(0);

/** The indices of a tile's objects that are inside all planes in `mask`. The next call overwrites them. */
function findInside({ records, count, request }: Tile, { planes }: Frustum, mask: number, radius: number): Uint32Array {
    const { x, z } = request.area;
    let end = 0;
    for (let at = 0; at < planes.length; at += 4) {
        if (!(mask & (1 << (at / 4)))) continue;
        for (let axis = 0; axis < 3; axis++) sides[end++] = planes[at + axis];
        sides[end++] = planes[at + 3] + planes[at] * x + planes[at + 2] * z + radius;
    }
    if (count > scratch.length) scratch = new Uint32Array(2 * count);
    const inside = scratch;
    let found = 0;
    for (let index = 0; index < count; index++) {
        const at = index * RECORD.size + RECORD.position;
        const footX = records[at];
        const footY = records[at + 1];
        const footZ = records[at + 2];
        let side = 0;
        while (side < end && sides[side] * footX + sides[side + 1] * footY + sides[side + 2] * footZ + sides[side + 3] >= 0)
            side += 4;
        if (side === end) inside[found++] = index;
    }
    return inside.subarray(0, found);
}
