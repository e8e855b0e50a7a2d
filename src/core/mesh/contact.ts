import { ease } from "../generation/arithmetic.js";
import type { Point } from "../point.js";
import { VERTEX_FLAG, type MeshPart } from "./meshData.js";

/** Returns how far a point is above some other ground, and writes that ground's normal; or Infinity if it is not within `reach`. */
export type GroundBelow = (x: number, y: number, z: number, reach: number, normal: Point) => number;

/** Metres above the ground over which a mesh's shading turns into the ground's. */
const BLEND_HEIGHT = 1.2;
/** The ends of an edge that dips into the ground can lie this far under it. */
const BURIED_REACH = 20;

/**
 * Blends the normals of vertices near another ground towards that ground's normal. Lighting and slope rules both follow the
 * normal, so the joint disappears.
 */
export function blendIntoGround({ positions, normals, sky }: MeshPart, groundBelow: GroundBelow): void {
    const up = { x: 0.5, y: 0.5, z: 0.5 };
    for (let vertex = 0; vertex < positions.length / 3; vertex++) {
        const clearance = groundBelow(
            positions[3 * vertex],
            positions[3 * vertex + 1],
            positions[3 * vertex + 2],
            BURIED_REACH,
            up,
        );
        const share = ease(1 - clearance / BLEND_HEIGHT);
        if (!(share > 0)) continue;
        const scale = 127 / Math.hypot(up.x, up.y, up.z);
        const at = 4 * vertex;
        for (const directions of sky ? [normals, sky] : [normals]) {
            const blended = [up.x, up.y, up.z].map((part, axis) => directions[at + axis] * (1 - share) + part * scale * share);
            const length = Math.hypot(...blended) || 1;
            directions.set(
                blended.map((part) => Math.round((127 * part) / length)),
                at,
            );
        }
        normals[at + 3] = (normals[at + 3] & ~VERTEX_FLAG.crease) | VERTEX_FLAG.blended;
        if (sky) sky[at + 3] += share * (127 - sky[at + 3]);
    }
}
