import { Box } from "../../../core/box.js";
import { ALL_BUT_NEAR_PLANE, Frustum, OUTSIDE } from "../../../core/tree/frustum.js";
import { RECORD } from "../../../core/scatter/placement.js";
import { HeldFrustum, writeBox } from "./heldFrustum.js";
import type { Run, Runs } from "./runs.js";
import { stepOf, type Tile } from "./tile.js";
import type { TileSet } from "./tileSet.js";
import type { Viewers } from "./viewers.js";

/** How far a cascade may move before it is culled again: this fraction of its width, and at least this many metres. */
const MARGIN_SHARE = 0.06;
const LEAST_MARGIN = 3;

/** Chooses what one pass draws of one layer. */
export interface Culler {
    /** The memory taken by its copies of objects. */
    readonly bytes: number;
    /** Whether the runs that the last `cull` took can be drawn again, as they were then. */
    isCurrent(frustum: Frustum, viewers: Viewers): boolean;
    cull(frustum: Frustum, viewers: Viewers, take: (run: Run) => void): void;
}

const runBox = new Float64Array(6);

/** Culls for a camera or a mirror. It takes every run that touches the frustum, without testing single objects. */
export class ViewCuller implements Culler {
    public readonly bytes = 0;
    private readonly _held: HeldFrustum;
    /** The tiles' bounds side by side, six numbers each. Most tiles are outside, and are then never fetched from memory. */
    private _boxes = new Float64Array(0);
    private _revision = -1;
    /** The last result is valid until `Viewers.travelled` passes this. */
    private _validUntil = -Infinity;

    public constructor(private readonly _set: TileSet) {
        // A margin adds objects, which costs little only where far ones are simpler. It has just the four sides, since rounding
        // makes a distant far plane jump from frame to frame.
        const { appearance } = _set;
        this._held = appearance.swaps.length > 0 ? new HeldFrustum(4, stepOf(appearance)) : new HeldFrustum(6, 0, 0);
    }

    public isCurrent(frustum: Frustum, viewers: Viewers): boolean {
        return this._revision === this._set.revision && viewers.travelled <= this._validUntil && this._held.holds(frustum);
    }

    public cull(frustum: Frustum, viewers: Viewers, take: (run: Run) => void): void {
        const { filled: tiles, appearance } = this._set;
        const held = this._held;
        if (this._revision !== this._set.revision) this._copyBounds();
        this._validUntil = viewers.travelled + stepOf(appearance);
        held.moveTo(frustum, viewers);
        for (let index = 0; index < tiles.length; index++) {
            if (!held.touches(this._boxes, 6 * index)) continue;
            const runs = tiles[index].runsFor(viewers);
            for (let level = 0; level < runs.length; level++) {
                if (runs[level].count === 0) continue;
                writeBox(runs[level].bounds, runBox, 0);
                if (held.touches(runBox, 0)) take(runs[level]);
            }
        }
    }

    private _copyBounds(): void {
        const { filled, revision } = this._set;
        this._revision = revision;
        if (6 * filled.length > this._boxes.length) this._boxes = new Float64Array(12 * filled.length);
        filled.forEach(({ bounds }, index) => writeBox(bounds, this._boxes, 6 * index));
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
    private _validUntil = -Infinity;
    /** The tiles that touch the held volume, each with its objects that do; or with no `part`, if it lies wholly inside. */
    private _near: { tile: Tile; part: Runs | undefined }[] = [];

    public constructor(private readonly _set: TileSet) {}

    public get bytes(): number {
        return this._near.reduce((sum, { part }) => sum + (part?.bytes ?? 0), 0);
    }

    public isCurrent(frustum: Frustum, viewers: Viewers): boolean {
        return this._revision === this._set.revision && viewers.travelled <= this._validUntil && this._holds(frustum);
    }

    public cull(frustum: Frustum, viewers: Viewers, take: (run: Run) => void): void {
        const { filled, revision, appearance } = this._set;
        this._validUntil = viewers.travelled + stepOf(appearance);
        const hasNewTiles = revision !== this._revision;
        if (hasNewTiles) {
            this._revision = revision;
            this._bounds.copyFrom(new Box());
            for (const tile of filled) this._bounds.include(tile.bounds);
        }
        const hasMoved = !this._holds(frustum);
        if (hasMoved) this._moveTo(frustum);
        if (hasMoved || hasNewTiles) this._listTiles(hasMoved);
        for (let index = 0; index < this._near.length; index++) {
            const { tile, part } = this._near[index];
            tile.refresh(viewers);
            part?.update();
            const runs = part?.byLevel ?? tile.runsFor(viewers);
            for (let level = 0; level < runs.length; level++) if (runs[level].count > 0) take(runs[level]);
        }
    }

    /** Whether the held volume still contains the frustum, and suits its size. */
    private _holds(frustum: Frustum): boolean {
        if (this._set.filled.length === 0) return true;
        const held = this._held.planes;
        const margin = marginFor(frustum);
        // It contains the frustum wherever each held plane minus the new one is positive, even if the sun turns.
        for (let at = 0; at < held.length; at++) this._gap.planes[at] = held[at] - frustum.planes[at];
        const isSameSize = Math.abs(margin - this._margin) < 0.1 * margin;
        return isSameSize && this._gap.classify(this._bounds, ALL_BUT_NEAR_PLANE) === 0;
    }

    private _moveTo(frustum: Frustum): void {
        const held = this._held.planes;
        this._margin = marginFor(frustum);
        held.set(frustum.planes);
        for (let at = 3; at < held.length; at += 4) held[at] += this._margin;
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

/** Metres across a cascade. Its first two planes face each other. */
export function widthOf({ planes }: Frustum): number {
    return planes[3] + planes[7];
}

function marginFor(frustum: Frustum): number {
    return Math.max(MARGIN_SHARE * widthOf(frustum), LEAST_MARGIN);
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
