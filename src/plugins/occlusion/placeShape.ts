import { flipWinding } from "../../core/mesh/gather.js";
import { setUnit } from "../../core/mesh/hierarchy/soup.js";
import type { PropShape } from "./occlusionJob.js";

/** Normals are compared in steps of one over this. */
const NORMAL_STEPS = 50;
/** Positions are compared in steps of this many metres. */
const POSITION_STEP = 1e-5;

/** One copy of a shape, in the job's space. */
export interface PlacedShape extends Pick<PropShape, "groups" | "transmittance"> {
    positions: Float32Array;
    /** For each vertex, the number of the value that it gets. Copies of a vertex share one, unless a hard edge parts them. */
    valueIds: Uint32Array;
}

/** Places every copy of a shape. `ids` holds the values of all shapes, so that no seam shows where two meshes meet smoothly. */
export function placeShape(
    { positions, normals, groups, transmittance, places }: PropShape,
    ids: Map<string, number>,
): PlacedShape[] {
    const mirroredGroups = groups.map((group) => ({ ...group, indices: group.indices.slice() }));
    for (const { indices } of mirroredGroups) flipWinding(indices);
    const normal = new Float64Array(3);
    return places.map((m) => {
        const placed = new Float32Array(positions.length);
        const valueIds = new Uint32Array(positions.length / 3);
        for (let at = 0; at < positions.length; at += 3) {
            for (let axis = 0; axis < 3; axis++) {
                placed[at + axis] = turn(positions, at, m, axis) + m[12 + axis];
                normal[axis] = normals ? turn(normals, at, m, axis) : 0;
            }
            setUnit(normal, 0, normal[0], normal[1], normal[2]);
            let key = "";
            for (let axis = 0; axis < 3; axis++)
                key += `${Math.round(placed[at + axis] / POSITION_STEP)} ${Math.round(normal[axis] * NORMAL_STEPS)} `;
            if (!ids.has(key)) ids.set(key, ids.size);
            valueIds[at / 3] = ids.get(key)!;
        }
        return { positions: placed, valueIds, transmittance, groups: determinantOf(m) < 0 ? mirroredGroups : groups };
    });
}

/** One coordinate of a vector, after the matrix has rotated and scaled it. */
function turn(vectors: ArrayLike<number>, at: number, m: number[], axis: number): number {
    return vectors[at] * m[axis] + vectors[at + 1] * m[4 + axis] + vectors[at + 2] * m[8 + axis];
}

function determinantOf(m: number[]): number {
    return m[0] * (m[5] * m[10] - m[6] * m[9]) - m[1] * (m[4] * m[10] - m[6] * m[8]) + m[2] * (m[4] * m[9] - m[5] * m[8]);
}
