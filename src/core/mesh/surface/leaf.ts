import type { Triple } from "../../exactSurface.js";
import type { Extent } from "../../box.js";
import { Bvh } from "../bvh.js";
import { VERTEX_FLAG, type MeshPart, type Positions } from "../meshData.js";

export const TRIANGLES_PER_BOX = 8;

/** A leaf of a mesh's hierarchy, ready for queries. */
export class Leaf {
    public readonly positions: Positions;
    public readonly indices: Uint16Array;

    public constructor(
        public readonly part: MeshPart,
        private readonly _isAllDoubleSided: boolean,
        private _bvh?: Bvh,
    ) {
        this.positions = part.positions;
        this.indices = part.indices;
    }

    /** Built by the first query that needs it, since most leaves near a camera are never queried. */
    public get bvh(): Bvh {
        const { positions, indices, firstSkirtIndex = indices.length } = this.part;
        this._bvh ??= Bvh.OfTriangles(positions, indices, firstSkirtIndex, TRIANGLES_PER_BOX);
        return this._bvh;
    }

    public isDoubleSided(triangle: number): boolean {
        return this._isAllDoubleSided || (this.part.normals[4 * this.indices[3 * triangle] + 3] & VERTEX_FLAG.doubleSided) !== 0;
    }

    public readBox(triangle: number, box: Extent): void {
        const { positions, indices } = this;
        const a = 3 * indices[3 * triangle];
        const b = 3 * indices[3 * triangle + 1];
        const c = 3 * indices[3 * triangle + 2];
        box.minX = Math.min(positions[a], positions[b], positions[c]);
        box.minY = Math.min(positions[a + 1], positions[b + 1], positions[c + 1]);
        box.minZ = Math.min(positions[a + 2], positions[b + 2], positions[c + 2]);
        box.maxX = Math.max(positions[a], positions[b], positions[c]);
        box.maxY = Math.max(positions[a + 1], positions[b + 1], positions[c + 1]);
        box.maxZ = Math.max(positions[a + 2], positions[b + 2], positions[c + 2]);
    }

    /** Writes the normal of a triangle's front. Its length is twice the triangle's area. */
    public readNormal(triangle: number, normal: Triple): void {
        const { positions, indices } = this;
        const a = 3 * indices[3 * triangle];
        const b = 3 * indices[3 * triangle + 1];
        const c = 3 * indices[3 * triangle + 2];
        for (let axis = 0; axis < 3; axis++) {
            const u = (axis + 1) % 3;
            const v = (axis + 2) % 3;
            normal[axis] =
                (positions[c + u] - positions[a + u]) * (positions[b + v] - positions[a + v]) -
                (positions[c + v] - positions[a + v]) * (positions[b + u] - positions[a + u]);
        }
    }

    /** Whether a triangle's front faces downwards. */
    public isCeiling(triangle: number): boolean {
        const { positions, indices } = this;
        const a = 3 * indices[3 * triangle];
        const b = 3 * indices[3 * triangle + 1];
        const c = 3 * indices[3 * triangle + 2];
        return (
            (positions[c + 2] - positions[a + 2]) * (positions[b] - positions[a]) <
            (positions[c] - positions[a]) * (positions[b + 2] - positions[a + 2])
        );
    }

    /**
     * If a triangle lies above or below a point, moves the point vertically onto it and returns true. Neighbouring triangles
     * compute the same value for their shared edge, so no point falls between them.
     */
    public projectOnto(triangle: number, point: Triple): boolean {
        const { positions, indices } = this;
        const a = 3 * indices[3 * triangle];
        const b = 3 * indices[3 * triangle + 1];
        const c = 3 * indices[3 * triangle + 2];
        const ax = positions[a] - point[0];
        const az = positions[a + 2] - point[2];
        const bx = positions[b] - point[0];
        const bz = positions[b + 2] - point[2];
        const cx = positions[c] - point[0];
        const cz = positions[c + 2] - point[2];
        const u = bx * cz - bz * cx;
        const v = cx * az - cz * ax;
        const w = ax * bz - az * bx;
        if (((u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0)) || u + v + w === 0) return false;
        const base = positions[a + 1];
        point[1] = base + (v * (positions[b + 1] - base) + w * (positions[c + 1] - base)) / (u + v + w);
        return true;
    }
}

export function reverse(vector: Triple): void {
    for (let axis = 0; axis < 3; axis++) vector[axis] = 0 - vector[axis];
}
