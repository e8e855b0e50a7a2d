// After Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection": vertices are sheared into a space where the ray is an axis,
// so two triangles work out the same figure for the edge that they share, and no tolerance is needed at any scale.
import type { LocalRay, Triple } from "../../exactSurface.js";
import { COUNT_BITS, COUNT_MASK } from "../bvh.js";
import { reverse, type Leaf } from "./leaf.js";
import type { LeafSet } from "./leafSet.js";
import { RayTraversal } from "./traversal.js";

/**
 * Where two triangles lie back to back, as with `Mesh.DOUBLESIDE`, the one that faces the ray is preferred by this fraction of
 * the distance.
 */
const FRONT_BIAS = 1e-9;

/** Casts rays at the leaves that are exact. */
export class MeshRays {
    private readonly _overLeaves = new RayTraversal();
    private readonly _inLeaf = new RayTraversal();
    private readonly _normal: Triple = new Float64Array(3);
    /** Which side of a triangle the nearest hit so far is on. */
    private _side: "none" | "front" | "back" = "none";

    public constructor(private readonly _leaves: LeafSet) {}

    public cast(ray: LocalRay): boolean {
        const { origin, direction } = ray;
        const size = Math.abs(direction[0]) + Math.abs(direction[1]) + Math.abs(direction[2]);
        if (!(size > 0 && ray.length >= 0 && Number.isFinite(size + origin[0] + origin[1] + origin[2]))) return false;
        let along = Math.abs(direction[0]) > Math.abs(direction[1]) ? 0 : 1;
        if (Math.abs(direction[2]) > Math.abs(direction[along])) along = 2;
        const { bvh } = this._leaves;
        this._side = "none";
        let isHit = false;
        this._inLeaf.aim(ray);
        this._overLeaves.aim(ray);
        this._overLeaves.start(bvh);
        for (let link = this._overLeaves.next(); link !== 0; link = this._overLeaves.next()) {
            const leaf = this._leaves.get(bvh.order[link >> COUNT_BITS]);
            if (leaf && this._castAt(leaf, ray, along)) isHit = true;
        }
        return isHit;
    }

    /** `along` is the axis that the ray runs most along. */
    private _castAt(leaf: Leaf, ray: LocalRay, along: number): boolean {
        const { origin, direction } = ray;
        const { positions, indices, bvh } = leaf;
        const first = (along + 1) % 3;
        const second = (along + 2) % 3;
        const shearX = direction[first] / direction[along];
        const shearY = direction[second] / direction[along];
        const originX = origin[first];
        const originY = origin[second];
        const originZ = origin[along];
        let isHit = false;
        this._inLeaf.start(bvh);
        for (let link = this._inLeaf.next(); link !== 0; link = this._inLeaf.next()) {
            for (let place = link >> COUNT_BITS, end = place + (link & COUNT_MASK); place < end; place++) {
                const triangle = bvh.order[place];
                const a = 3 * indices[3 * triangle];
                const b = 3 * indices[3 * triangle + 1];
                const c = 3 * indices[3 * triangle + 2];
                const az = positions[a + along] - originZ;
                const bz = positions[b + along] - originZ;
                const cz = positions[c + along] - originZ;
                const ax = positions[a + first] - originX - shearX * az;
                const ay = positions[a + second] - originY - shearY * az;
                const bx = positions[b + first] - originX - shearX * bz;
                const by = positions[b + second] - originY - shearY * bz;
                const cx = positions[c + first] - originX - shearX * cz;
                const cy = positions[c + second] - originY - shearY * cz;
                const u = bx * cy - by * cx;
                const v = cx * ay - cy * ax;
                const w = ax * by - ay * bx;
                if ((u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0)) continue;
                const distance = (u * az + v * bz + w * cz) / ((u + v + w) * direction[along]);
                if (!(distance >= 0 && distance <= ray.length * (this._side === "back" ? 1 + FRONT_BIAS : 1))) continue;
                if (!this._acceptHit(leaf, triangle, ray, distance >= ray.length * (1 - FRONT_BIAS))) continue;
                ray.length = Math.min(distance + 0, ray.length);
                isHit = true;
            }
        }
        return isHit;
    }

    /**
     * Records the normal of a hit. Returns false to reject a triangle with no area, or a back face that ties with a front face.
     */
    private _acceptHit(leaf: Leaf, triangle: number, ray: LocalRay, isTied: boolean): boolean {
        const { _normal: normal } = this;
        const { direction } = ray;
        leaf.readNormal(triangle, normal);
        const facing = normal[0] * direction[0] + normal[1] * direction[1] + normal[2] * direction[2];
        if (facing === 0 || (facing > 0 && isTied && this._side === "front")) return false;
        this._side = facing > 0 ? "back" : "front";
        if (facing > 0 && leaf.isDoubleSided(triangle)) reverse(normal);
        for (let axis = 0; axis < 3; axis++) ray.normal[axis] = normal[axis];
        return true;
    }
}
