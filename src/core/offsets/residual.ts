// Bounds the distance between the exact surface and the surface of every few samples. Both are cut along the same diagonals, so
// each fine triangle lies within one coarse one, and the two are farthest apart at a sample.
import { Box } from "../box.js";

const fine = new Box();

/** The bound, in metres, for a square of samples that is a whole number of strides wide. */
export function measureResidual(positions: Float32Array, across: number, stride: number, cellSize: number): number {
    let worst = 0;
    for (let row = 0; row < across - 1; row += stride) {
        for (let column = 0; column < across - 1; column += stride) {
            const corner = 3 * (row * across + column);
            const squared = squaredDrift(positions, corner, across, stride);
            if (squared <= worst * worst) continue;
            const drift = Math.sqrt(squared);
            // The second bound is about a stride at best.
            if (drift < stride * cellSize) worst = drift;
            else worst = Math.max(worst, boundByBox(positions, corner, across, stride, drift));
        }
    }
    return worst;
}

/** The greatest squared distance from a sample in a coarse cell to its place on that cell. It is NaN if the cell has a hole. */
function squaredDrift(positions: Float32Array, corner: number, across: number, stride: number): number {
    const right = corner + 3 * stride;
    const far = corner + 3 * stride * across;
    const opposite = far + 3 * stride;
    const nearHalf = squaredDriftOfHalf(positions, corner, right, far, 3, 3 * across, stride);
    return Math.max(nearHalf, squaredDriftOfHalf(positions, opposite, far, right, -3, -3 * across, stride));
}

/** The same for one triangle, whose right angle is at `a`. `stepB` and `stepC` lead from there towards the other corners. */
function squaredDriftOfHalf(
    p: Float32Array,
    a: number,
    b: number,
    c: number,
    stepB: number,
    stepC: number,
    stride: number,
): number {
    const share = 1 / stride;
    const bx = (p[b] - p[a]) * share;
    const by = (p[b + 1] - p[a + 1]) * share;
    const bz = (p[b + 2] - p[a + 2]) * share;
    let worst = 0;
    for (let line = 0; line < stride; line++) {
        let x = p[a] + (p[c] - p[a]) * share * line;
        let y = p[a + 1] + (p[c + 1] - p[a + 1]) * share * line;
        let z = p[a + 2] + (p[c + 2] - p[a + 2]) * share * line;
        for (let step = line, at = a + line * stepC; step <= stride; step++, at += stepB) {
            const dx = p[at] - x;
            const dy = p[at + 1] - y;
            const dz = p[at + 2] - z;
            worst = Math.max(worst, dx * dx + dy * dy + dz * dz);
            x += bx;
            y += by;
            z += bz;
        }
    }
    return worst;
}

/**
 * A cliff that runs through a cell drifts by half its height, yet both surfaces have it, and it is out of place by no more than
 * the cell's width. What is left is how far the samples rise or sink beyond the cell's corners.
 */
function boundByBox(positions: Float32Array, corner: number, across: number, stride: number, drift: number): number {
    measureBox(positions, corner, across, stride, fine);
    if (fine.minY > fine.maxY) return 0;
    const width = Math.hypot(fine.maxX - fine.minX, fine.maxZ - fine.minZ);
    // The rim of a hole may move by the whole cell.
    if (Number.isNaN(drift)) return Math.hypot(width, fine.maxY - fine.minY);
    const corners = [0, 1, across, across + 1].map((steps) => positions[corner + 3 * stride * steps + 1]);
    const beyond = Math.max(fine.maxY - Math.max(...corners), Math.min(...corners) - fine.minY);
    return Math.min(drift, Math.hypot(width, beyond));
}

/** Sets a box round the samples of a square of `size` cells, from the number at `corner`. Holes are left out. */
export function measureBox(positions: Float32Array, corner: number, across: number, size: number, box: Box): void {
    let minX = Infinity;
    let minY = Infinity;
    let minZ = Infinity;
    let maxX = -Infinity;
    let maxY = -Infinity;
    let maxZ = -Infinity;
    for (let row = 0; row <= size; row++) {
        for (let at = corner + 3 * row * across, end = at + 3 * size; at <= end; at += 3) {
            const x = positions[at];
            const y = positions[at + 1];
            const z = positions[at + 2];
            if (Number.isNaN(y)) continue;
            if (x < minX) minX = x;
            if (x > maxX) maxX = x;
            if (y < minY) minY = y;
            if (y > maxY) maxY = y;
            if (z < minZ) minZ = z;
            if (z > maxZ) maxZ = z;
        }
    }
    box.copyFrom(new Box(minX, minY, minZ, maxX, maxY, maxZ));
}
