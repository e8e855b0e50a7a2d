// A chamfer distance transform, which starts from the places between texels where the depth passes through zero.
import { WINDOW_SIZE } from "./fieldLayout.js";

/** Metres. Nothing is drawn differently farther than this from a shore. */
export const FAR_FROM_SHORE = 500;

/** Metres from each texel to the nearest shore. A depth of NaN is a hole or the ground's edge, neither of which is a shore. */
export function measureShoreDistances(depths: Float32Array, stepX: number, stepZ: number): Float32Array {
    const distances = new Float32Array(depths.length).fill(FAR_FROM_SHORE);
    if (!markShores(depths, distances, stepX, stepZ)) return distances;
    sweep(distances, 1, stepX, stepZ);
    sweep(distances, -1, stepX, stepZ);
    return distances;
}

/** Gives the texels on both sides of a shore their distance, which is the depth over the slope. Returns whether there are any. */
function markShores(depths: Float32Array, distances: Float32Array, stepX: number, stepZ: number): boolean {
    let hasShore = false;
    for (let row = 1; row < WINDOW_SIZE - 1; row++) {
        for (let at = row * WINDOW_SIZE + 1, end = at + WINDOW_SIZE - 2; at < end; at++) {
            const depth = depths[at];
            const left = depths[at - 1];
            const right = depths[at + 1];
            const near = depths[at - WINDOW_SIZE];
            const far = depths[at + WINDOW_SIZE];
            const isShore = depth > 0 ? Math.min(left, right, near, far) <= 0 : Math.max(left, right, near, far) > 0;
            if (!isShore) continue;
            const slopeX = Math.max(Math.abs(left - depth), Math.abs(right - depth)) / stepX;
            const slopeZ = Math.max(Math.abs(near - depth), Math.abs(far - depth)) / stepZ;
            distances[at] = Math.min(Math.abs(depth) / Math.sqrt(slopeX * slopeX + slopeZ * slopeZ), FAR_FROM_SHORE);
            hasShore = true;
        }
    }
    return hasShore;
}

/** Passes distances on from the texels that come earlier: forwards if `direction` is 1, and backwards if it is -1. */
function sweep(distances: Float32Array, direction: number, stepX: number, stepZ: number): void {
    const diagonal = Math.hypot(stepX, stepZ);
    const firstIndex = direction > 0 ? 1 : WINDOW_SIZE - 2;
    for (let turn = 0; turn < WINDOW_SIZE - 2; turn++) {
        let at = (firstIndex + direction * turn) * WINDOW_SIZE + firstIndex;
        for (let step = 0; step < WINDOW_SIZE - 2; step++, at += direction) {
            const behind = at - direction * WINDOW_SIZE;
            const straight = Math.min(distances[at - direction] + stepX, distances[behind] + stepZ);
            const slanted = Math.min(distances[behind - 1], distances[behind + 1]) + diagonal;
            distances[at] = Math.min(distances[at], straight, slanted);
        }
    }
}
