// The brush that flattens a path. Its surface is a bed like a movable road's, but it blends into the ground over a shoulder.
import { falloff } from "../../core/edit/falloff.js";
import type { HeightEdits } from "../../core/heightfield/heightEdits.js";
import { bedPiece } from "../../core/heightfield/layers/bedPieces.js";
import { SEGMENT_SIZE, SegmentTable, type PackedPiece } from "../../core/heightfield/layers/bedSegments.js";
import { NearSegments } from "../../core/heightfield/layers/nearSegments.js";
import type { Point } from "../../core/point.js";
import { approach, forEachSample, toLocalHeight, type Frame } from "./brushes.js";
import type { Canvas } from "./canvas.js";
import { findJunctions, type Junction } from "./pathJunctions.js";
import { stationsOfLegs, type Path } from "./pathProfile.js";

/** Metres over which neighbouring segments are blended. A wider blend would overshoot where the path's grade changes at once. */
const BLEND = 0.4;

export class PathBrush {
    private readonly _path: Path;
    private readonly _junctions: Junction[];
    private readonly _table = new SegmentTable();
    /** Undefined for a leg with no length. */
    private readonly _legs: (PackedPiece | undefined)[];
    /** The range of the bed's heights, which its round ends keep within. */
    private _lowest = Infinity;
    private _highest = -Infinity;

    /** The path is level for `halfWidth` metres from its centre line, and blends into the ground over `_shoulder` more. */
    public constructor(
        points: readonly Point[],
        halfWidth: number,
        private readonly _shoulder: number,
        private readonly _frame: Frame,
        edits: HeightEdits,
    ) {
        const { toWorld: m, lattice } = _frame;
        const diagonal = Math.hypot(lattice.cellX * Math.hypot(m[0], m[2]), lattice.cellZ * Math.hypot(m[8], m[10]));
        const distances = [0];
        for (let at = 1; at < points.length; at++)
            distances.push(distances[at - 1] + Math.hypot(points[at].x - points[at - 1].x, points[at].z - points[at - 1].z));
        this._path = { points, distances, halfWidth, diagonal };
        this._junctions = findJunctions(this._path, edits, _frame);
        const style = { cut: 0, fill: 0, margin: _shoulder, rounding: 0 };
        this._legs = stationsOfLegs(this._path, this._junctions).map((stations, leg) => {
            for (const { y, tilt = 0 } of stations) {
                this._lowest = Math.min(this._lowest, y - Math.abs(tilt) * (halfWidth + _shoulder));
                this._highest = Math.max(this._highest, y + Math.abs(tilt) * (halfWidth + _shoulder));
            }
            const isNeeded = distances[leg + 1] > distances[leg] || distances.at(-1) === 0;
            return isNeeded ? this._table.add(bedPiece(stations, style)) : undefined;
        });
    }

    /** `legs` are the indices of the points that start the legs near the canvas. */
    public flatten(canvas: Canvas, legs: readonly number[]): void {
        const { halfWidth } = this._path;
        const reach = halfWidth + this._shoulder;
        const near = new NearSegments(this._table);
        for (const { start, end } of legs.flatMap((leg) => this._legs[leg] ?? []))
            for (let segment = start; segment < end; segment += SEGMENT_SIZE) near.add(segment, false);
        if (near.count === 0) return;
        forEachSample(canvas, this._frame, (at, x, z) => {
            near.measure(x, z, 0);
            const distance = near.beyonds[near.nearest] + halfWidth;
            if (distance > reach || (canvas.keep[at] === 0 && this._isAtJunction(x, z, distance > halfWidth))) return;
            // Inside a bend, the shoulders of two legs meet at different heights, and need a wider blend.
            const blend = Math.sqrt(BLEND * BLEND + 2 * distance * Math.max(distance - halfWidth, 0));
            const height = Math.min(Math.max(near.heightAt(x, z, blend), this._lowest), this._highest);
            approach(canvas, at, toLocalHeight(height, this._frame), 0, falloff(distance / reach, halfWidth / reach));
        });
    }

    private _isAtJunction(x: number, z: number, isOnShoulder: boolean): boolean {
        const { halfWidth, diagonal } = this._path;
        // At a shallow angle, the shoulder stays over the earlier path for some way beyond the junction.
        const range = halfWidth + diagonal + (isOnShoulder ? 4 * this._shoulder : 0);
        return this._junctions.some(({ stations }) =>
            stations.some(({ place }) => Math.hypot(place.x - x, place.z - z) <= range),
        );
    }
}
