import type { Extent } from "../../../core/box.js";
import type { Frustum } from "../../../core/tree/frustum.js";
import type { Viewers } from "./viewers.js";

/** Radians by which a held frustum is wider than the true one, on each side. */
const TURN_MARGIN = 0.03;

/** A frustum with a margin. What has been culled against it can be drawn again until the true frustum leaves that margin. */
export class HeldFrustum {
    private readonly _planes: Float64Array;
    /** Angles are measured about this point, which is where the first camera was. */
    private readonly _anchor = new Float64Array(3);
    private _isSet = false;

    /**
     * @param planeCount How many of a frustum's planes it tests, from the first.
     * @param _margin Metres.
     * @param _turnMargin Radians.
     */
    public constructor(
        planeCount: number,
        private readonly _margin: number,
        private readonly _turnMargin = TURN_MARGIN,
    ) {
        this._planes = new Float64Array(4 * planeCount);
    }

    /** Whether all that touches `frustum` also touches this one. */
    public holds({ planes }: Frustum): boolean {
        const { _planes: held, _anchor: anchor } = this;
        for (let at = 0; at < held.length; at += 4) {
            const x = planes[at] - held[at];
            const y = planes[at + 1] - held[at + 1];
            const z = planes[at + 2] - held[at + 2];
            const shift = x * anchor[0] + y * anchor[1] + z * anchor[2] + planes[at + 3] - held[at + 3];
            if (!(x * x + y * y + z * z <= this._turnMargin ** 2 && Math.abs(shift) <= this._margin)) return false;
        }
        return this._isSet;
    }

    public moveTo({ planes }: Frustum, { places }: Viewers): void {
        this._isSet = true;
        for (let at = 0; at < this._planes.length; at++) this._planes[at] = planes[at];
        for (let axis = 0; axis < 3; axis++) this._anchor[axis] = places[axis] ?? 0;
    }

    /** Tests a box that is stored as its centre and then half its size. */
    public touches(boxes: Float64Array, at: number): boolean {
        const { _planes: planes, _anchor: anchor } = this;
        const halfX = boxes[at + 3];
        const halfY = boxes[at + 4];
        const halfZ = boxes[at + 5];
        const farX = Math.abs(boxes[at] - anchor[0]) + halfX;
        const farY = Math.abs(boxes[at + 1] - anchor[1]) + halfY;
        const farZ = Math.abs(boxes[at + 2] - anchor[2]) + halfZ;
        const margin = this._margin + this._turnMargin * Math.sqrt(farX * farX + farY * farY + farZ * farZ);
        for (let plane = 0; plane < planes.length; plane += 4) {
            const x = planes[plane];
            const y = planes[plane + 1];
            const z = planes[plane + 2];
            const centre = x * boxes[at] + y * boxes[at + 1] + z * boxes[at + 2] + planes[plane + 3];
            if (centre + Math.abs(x) * halfX + Math.abs(y) * halfY + Math.abs(z) * halfZ < -margin) return false;
        }
        return true;
    }
}

/** Writes a box in the form that `touches` reads. */
export function writeBox(box: Extent, boxes: Float64Array, at: number): void {
    boxes[at] = (box.minX + box.maxX) / 2;
    boxes[at + 1] = (box.minY + box.maxY) / 2;
    boxes[at + 2] = (box.minZ + box.maxZ) / 2;
    boxes[at + 3] = (box.maxX - box.minX) / 2;
    boxes[at + 4] = (box.maxY - box.minY) / 2;
    boxes[at + 5] = (box.maxZ - box.minZ) / 2;
}
