// The intersection is Möller and Trumbore's, from "Fast, Minimum Storage Ray/Triangle Intersection".
import type { LocalRay } from "../../core/exactSurface.js";
import { Bvh, COUNT_BITS, COUNT_MASK } from "../../core/mesh/bvh.js";
import { RayTraversal } from "../../core/mesh/surface/traversal.js";

const TRIANGLES_PER_BOX = 4;
/** A ray that has less of its light left than this counts as blocked. */
const LEAST_LIGHT = 0.05;

/** Triangles that block rays from either side. */
export class Occluders {
    private readonly _bvh: Bvh;
    private readonly _traversal = new RayTraversal();
    /** Whether the triangle that was last intersected faces the ray. */
    private _isFront = false;

    /** `_corners` has nine numbers for each triangle. */
    public constructor(private readonly _corners: Float32Array) {
        const boxes = new Float32Array((6 * _corners.length) / 9);
        for (let triangle = 0; triangle < boxes.length / 6; triangle++) {
            for (let axis = 0; axis < 3; axis++) {
                const at = 9 * triangle + axis;
                boxes[6 * triangle + axis] = Math.min(_corners[at], _corners[at + 3], _corners[at + 6]);
                boxes[6 * triangle + axis + 3] = Math.max(_corners[at], _corners[at + 3], _corners[at + 6]);
            }
        }
        this._bvh = new Bvh(boxes, TRIANGLES_PER_BOX);
    }

    /** Returns the share of light that reaches the ray's origin, given the share that each triangle lets through. */
    public lightAlong(ray: LocalRay, transmittances: Float32Array): number {
        let light = 1;
        this._start(ray);
        for (let link = this._traversal.next(); link !== 0; link = this._traversal.next()) {
            const first = link >> COUNT_BITS;
            for (let place = first; place < first + (link & COUNT_MASK); place++) {
                const triangle = this._bvh.order[place];
                if (this._distanceTo(triangle, ray) < ray.length) light *= transmittances[triangle];
                if (light < LEAST_LIGHT) return 0;
            }
        }
        return light;
    }

    /** Shortens the ray to its nearest hit, and returns the side that it hit. */
    public cast(ray: LocalRay): "none" | "front" | "back" {
        let side: "none" | "front" | "back" = "none";
        this._start(ray);
        for (let link = this._traversal.next(); link !== 0; link = this._traversal.next()) {
            const first = link >> COUNT_BITS;
            for (let place = first; place < first + (link & COUNT_MASK); place++) {
                const distance = this._distanceTo(this._bvh.order[place], ray);
                if (distance >= ray.length) continue;
                ray.length = distance;
                side = this._isFront ? "front" : "back";
            }
        }
        return side;
    }

    private _start(ray: LocalRay): void {
        this._traversal.aim(ray);
        this._traversal.start(this._bvh);
    }

    /** Returns Infinity for a miss. */
    private _distanceTo(triangle: number, { origin, direction }: LocalRay): number {
        const corners = this._corners;
        const at = 9 * triangle;
        const abX = corners[at + 3] - corners[at];
        const abY = corners[at + 4] - corners[at + 1];
        const abZ = corners[at + 5] - corners[at + 2];
        const acX = corners[at + 6] - corners[at];
        const acY = corners[at + 7] - corners[at + 1];
        const acZ = corners[at + 8] - corners[at + 2];
        const pX = direction[1] * acZ - direction[2] * acY;
        const pY = direction[2] * acX - direction[0] * acZ;
        const pZ = direction[0] * acY - direction[1] * acX;
        const inverse = 1 / (abX * pX + abY * pY + abZ * pZ);
        const fromX = origin[0] - corners[at];
        const fromY = origin[1] - corners[at + 1];
        const fromZ = origin[2] - corners[at + 2];
        const u = (fromX * pX + fromY * pY + fromZ * pZ) * inverse;
        if (!(u >= 0 && u <= 1)) return Infinity;
        const qX = fromY * abZ - fromZ * abY;
        const qY = fromZ * abX - fromX * abZ;
        const qZ = fromX * abY - fromY * abX;
        const v = (direction[0] * qX + direction[1] * qY + direction[2] * qZ) * inverse;
        if (!(v >= 0 && u + v <= 1)) return Infinity;
        const distance = (acX * qX + acY * qY + acZ * qZ) * inverse;
        this._isFront = inverse < 0;
        return distance > 0 ? distance : Infinity;
    }
}
