// Finds out whether a mesh was written with another axis up, or wound the other way. Open ground faces the sky on the whole,
// however rough it is. The faces of a closed rock or a cave cancel out, and so say nothing.
import type { Positions } from "./meshData.js";

/** The mean normal of ground is at least this long, even if all its slopes are of 70°. */
const PLAIN_FACING = 1 / 3;
/** Up is preferred by this factor, so that a slope of up to 55° is still taken for ground with Y up. */
const PREFERENCE_FOR_UP = 1.43;

interface Triangles {
    positions: Positions;
    indices: ArrayLike<number>;
}

export interface Facing {
    /** The surface is a wall, and would be ground if Z were up. */
    isZUp: boolean;
    /** It faces down that axis, as ground does that is wound clockwise. */
    isFlipped: boolean;
}

/** Calls `visit` with each triangle's first place in `indices`, and its normal, which is as long as twice its area. */
export function forEachFace({ positions, indices }: Triangles, visit: (at: number, x: number, y: number, z: number) => void): void {
    for (let at = 0; at < indices.length; at += 3) {
        const a = 3 * indices[at];
        const b = 3 * indices[at + 1];
        const c = 3 * indices[at + 2];
        const ux = positions[c] - positions[a];
        const uy = positions[c + 1] - positions[a + 1];
        const uz = positions[c + 2] - positions[a + 2];
        const vx = positions[b] - positions[a];
        const vy = positions[b + 1] - positions[a + 1];
        const vz = positions[b + 2] - positions[a + 2];
        visit(at, uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx);
    }
}

/** The mean of the faces' unit normals, weighted by area. */
export function meanNormalOf(meshes: readonly Triangles[]): number[] {
    const sum = [0, 0, 0];
    let area = 0;
    for (const mesh of meshes) {
        forEachFace(mesh, (_at, x, y, z) => {
            sum[0] += x;
            sum[1] += y;
            sum[2] += z;
            area += Math.sqrt(x * x + y * y + z * z);
        });
    }
    return sum.map((part) => part / area);
}

/** Both answers are false unless the surface plainly faces another way than up. No tool writes X up, so such a wall is a cliff. */
export function facingOf(meshes: readonly Triangles[]): Facing {
    const [x, y, z] = meanNormalOf(meshes);
    const alongY = y > 0 ? y * PREFERENCE_FOR_UP : -y;
    const alongX = Math.abs(x) / PREFERENCE_FOR_UP;
    if (Math.abs(z) > Math.max(PLAIN_FACING, alongY, alongX)) return { isZUp: true, isFlipped: z < 0 };
    return { isZUp: false, isFlipped: -y > Math.max(PLAIN_FACING, alongX) };
}
