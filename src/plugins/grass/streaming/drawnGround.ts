// What grass asks about the chunks that are drawn.
import type { Point } from "../../../core/point.js";
import type { Page, SurfaceLayer } from "../../../core/tree/chunkData.js";
import type { ChunkNode } from "../../../core/tree/chunkNode.js";

/** The surface page that the ground is drawn with at a place. Only heightfields have one. */
export function findPage(nodes: readonly ChunkNode[], x: number, z: number): Page<SurfaceLayer> | undefined {
    for (let index = 0; index < nodes.length; index++) {
        const node = nodes[index];
        const { minX, maxX, minZ, maxZ } = node.bounds;
        if (x < minX || x > maxX || z < minZ || z > maxZ) continue;
        const finer = node.isSplit && node.children ? findPage(node.children, x, z) : undefined;
        return finer ?? node.data?.surface;
    }
    return undefined;
}

/** Whether the bounds of any drawn chunk come within so many world metres of a point. */
export function isGroundNear(
    nodes: readonly ChunkNode[],
    point: Readonly<Point>,
    metres: number,
    scale: Readonly<Point>,
): boolean {
    for (let index = 0; index < nodes.length; index++) {
        const { bounds, isSplit, children } = nodes[index];
        const x = Math.max(bounds.minX - point.x, point.x - bounds.maxX, 0) * scale.x;
        const y = Math.max(bounds.minY - point.y, point.y - bounds.maxY, 0) * scale.y;
        const z = Math.max(bounds.minZ - point.z, point.z - bounds.maxZ, 0) * scale.z;
        if (x * x + y * y + z * z > metres * metres) continue;
        if (!isSplit || !children || isGroundNear(children, point, metres, scale)) return true;
    }
    return false;
}
