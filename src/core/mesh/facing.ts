// Finds out whether a mesh was written with another axis up, or wound the other way. Open ground faces the sky on the whole,
// however rough it is. The faces of a closed rock or a cave cancel out, and so say nothing.
import { Box } from "../box.js";
import type { Positions } from "./meshData.js";

/** The mean normal of ground is at least this long, even if all its slopes are of 70°. */
const PLAIN_FACING = 1 / 3;
/** A level full of rocks and walls has a shorter one. It is told by being this thin for its width, and covering this share of its box. */
const THIN = 0.6;
const LEAST_COVER = 0.2;
/** The mean normal of a closed surface is shorter than this. */
const CLOSED = 0.01;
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
export function forEachFace(
    { positions, indices }: Triangles,
    visit: (at: number, x: number, y: number, z: number) => void,
): void {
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

/** Vertices that no triangle uses are left out, since exporters leave them at zero. */
export function boundsOf(meshes: readonly Triangles[]): Box {
    const least = [Infinity, Infinity, Infinity];
    const greatest = [-Infinity, -Infinity, -Infinity];
    for (const { positions, indices } of meshes) {
        for (let at = 0; at < indices.length; at++) {
            for (let axis = 0; axis < 3; axis++) {
                const value = positions[3 * indices[at] + axis];
                if (value < least[axis]) least[axis] = value;
                if (value > greatest[axis]) greatest[axis] = value;
            }
        }
    }
    return new Box(least[0], least[1], least[2], greatest[0], greatest[1], greatest[2]);
}

/** The sum of the faces' unit normals, each times its area; and the sum of their areas. */
function sumFaces(meshes: readonly Triangles[]): { net: number[]; area: number } {
    const net = [0, 0, 0];
    let area = 0;
    for (const mesh of meshes) {
        forEachFace(mesh, (_at, x, y, z) => {
            net[0] += x / 2;
            net[1] += y / 2;
            net[2] += z / 2;
            area += Math.sqrt(x * x + y * y + z * z) / 2;
        });
    }
    return { net, area };
}

/** Both answers are false unless the surface plainly faces another way than up. No tool writes X up, so such a wall is a cliff. */
export function facingOf(meshes: readonly Triangles[]): Facing {
    const { net, area } = sumFaces(meshes);
    const { minX, minY, minZ, maxX, maxY, maxZ } = boundsOf(meshes);
    const width = maxX - minX;
    const isPlain = (netArea: number, thickness: number, length: number): boolean => {
        const isSlab = thickness < THIN * Math.min(width, length);
        return netArea > PLAIN_FACING * area || (isSlab && netArea > LEAST_COVER * width * length);
    };
    const [x, y, z] = net;
    const alongY = y > 0 ? y * PREFERENCE_FOR_UP : -y;
    const alongX = Math.abs(x) / PREFERENCE_FOR_UP;
    if (Math.abs(z) > Math.max(alongY, alongX) && isPlain(Math.abs(z), maxZ - minZ, maxY - minY))
        return { isZUp: true, isFlipped: z < 0 };
    return { isZUp: false, isFlipped: -y > alongX && isPlain(-y, maxY - minY, maxZ - minZ) };
}

/** Whether a surface is closed and faces into itself, as a cave does, or a rock that is wound clockwise. */
export function facesInwards(meshes: readonly Triangles[]): boolean {
    const { net, area } = sumFaces(meshes);
    if (Math.hypot(...net) > CLOSED * area) return false;
    const { minY } = boundsOf(meshes);
    let volume = 0;
    for (const mesh of meshes) {
        const heightOf = (at: number): number => mesh.positions[3 * mesh.indices[at] + 1] - minY;
        forEachFace(mesh, (at, _x, y) => (volume += (y * (heightOf(at) + heightOf(at + 1) + heightOf(at + 2))) / 6));
    }
    // Faces that come in pairs, back to back, hold no volume but for rounding.
    return volume < -CLOSED * CLOSED * area ** 1.5;
}
