// Finds out whether a mesh was written with another axis up, or with the opposite winding. On average, open ground faces the sky
// however rough it is. The normals of a closed rock or a cave cancel out, so nothing is concluded for those.
import { Box } from "../box.js";
import { boundsOf as boundsOfVertices } from "./hierarchy/patch.js";
import type { Positions } from "./meshData.js";

/** The mean of the unit normals is at least this long for ground whose slopes are up to 70°. */
const LEAST_MEAN_NORMAL = 1 / 3;
/**
 * Steeper ground, or a level full of rocks and walls, has a shorter mean normal. It is recognised by covering at least
 * `LEAST_COVER` of its bounds along the axis, and by being thin for its width or having nearly no overhangs.
 */
const THIN = 0.6;
const LEAST_COVER = 0.2;
const WITHOUT_OVERHANGS = 0.9;
/** The mean normal of a closed surface is shorter than this. */
const CLOSED = 0.01;
/** Y is preferred by this factor, so that a slope of up to 55° still counts as ground with Y up. */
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

/** Calls `visit` with each triangle's offset in `indices`, and with its normal, whose length is twice its area. */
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

/** The bounds of the vertices that triangles use. Exporters leave unused vertices at zero, so those must not count. */
export function boundsOf(meshes: readonly Triangles[]): Box {
    const bounds = new Box();
    for (const { positions, indices } of meshes) bounds.include(boundsOfVertices(positions, indices));
    return bounds;
}

/** Sums the faces' area vectors (unit normal times area), the magnitudes of their components, and their areas. */
function sumFaces(meshes: readonly Triangles[]): { net: number[]; gross: number[]; area: number } {
    const net = [0, 0, 0];
    const gross = [0, 0, 0];
    let area = 0;
    for (const mesh of meshes) {
        forEachFace(mesh, (_at, x, y, z) => {
            net[0] += x / 2;
            net[1] += y / 2;
            net[2] += z / 2;
            gross[1] += Math.abs(y) / 2;
            gross[2] += Math.abs(z) / 2;
            area += Math.sqrt(x * x + y * y + z * z) / 2;
        });
    }
    return { net, gross, area };
}

/**
 * Both results are false unless the surface clearly faces another way than up. No tool writes X up, so a wall that faces along X
 * is taken for a cliff.
 */
export function facingOf(meshes: readonly Triangles[]): Facing {
    const { net, gross, area } = sumFaces(meshes);
    const { minX, minY, minZ, maxX, maxY, maxZ } = boundsOf(meshes);
    const width = maxX - minX;
    const isGroundAlong = (axis: number, thickness: number, length: number): boolean => {
        const netArea = Math.abs(net[axis]);
        const isSlab = thickness < THIN * Math.min(width, length);
        const isHeightfield = netArea > WITHOUT_OVERHANGS * gross[axis];
        return netArea > LEAST_MEAN_NORMAL * area || ((isSlab || isHeightfield) && netArea > LEAST_COVER * width * length);
    };
    const [x, y, z] = net;
    const alongY = y > 0 ? y * PREFERENCE_FOR_UP : -y;
    const alongX = Math.abs(x) / PREFERENCE_FOR_UP;
    if (Math.abs(z) > Math.max(alongY, alongX) && isGroundAlong(2, maxZ - minZ, maxY - minY))
        return { isZUp: true, isFlipped: z < 0 };
    return { isZUp: false, isFlipped: -y > alongX && isGroundAlong(1, maxY - minY, maxZ - minZ) };
}

/** Whether a surface is closed and faces into itself, as a cave does, or a rock that is wound clockwise. */
export function facesInwards(meshes: readonly Triangles[]): boolean {
    const { net, area } = sumFaces(meshes);
    if (Math.hypot(...net) > CLOSED * area) return false;
    const { minY } = boundsOf(meshes);
    let volume = 0;
    for (const mesh of meshes) {
        const heightOf = (at: number): number => mesh.positions[3 * mesh.indices[at] + 1] - minY;
        forEachFace(mesh, (at, _x, y) => {
            volume += (y * (heightOf(at) + heightOf(at + 1) + heightOf(at + 2))) / 6;
        });
    }
    // The threshold allows for rounding where faces come in pairs, back to back, and so enclose no volume.
    return volume < -CLOSED * CLOSED * area ** 1.5;
}
