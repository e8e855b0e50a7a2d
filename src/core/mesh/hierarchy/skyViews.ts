// Which directions each vertex sees the sky in, from one orthographic depth map for each direction.
import { VERTEX_FLAG } from "../meshData.js";
import { setUnit } from "./soup.js";

export const VIEWS_PER_BATCH = 8;
const ABOVE = 32;
/** The index of the batch of horizontal directions. */
export const HORIZON_BATCH = ABOVE / VIEWS_PER_BATCH;
export const SKY_BATCHES = HORIZON_BATCH + 2;
/** The normal bias, in texels. A texel's centre is at most 0.71 from a vertex, so a plane never shadows itself. */
const NORMAL_BIAS = 1.1;
/** How far below 0 a barycentric coordinate may be in a covered texel, so that rounding opens no gaps between triangles. */
const SLACK = 1e-6;

/** Unit vectors: a spiral over the sky, then a ring on the horizon and one below it. */
export const SKY_DIRECTIONS = new Float64Array(SKY_BATCHES * VIEWS_PER_BATCH * 3);
for (let view = 0; view < SKY_BATCHES * VIEWS_PER_BATCH; view++) {
    const isBelow = view >= ABOVE + VIEWS_PER_BATCH;
    const y = view < ABOVE ? 0.1 + (0.9 * (view + 0.5)) / ABOVE : isBelow ? -0.25 : 0.02;
    const bearing = view < ABOVE ? view * Math.PI * (3 - Math.sqrt(5)) : ((view + (isBelow ? 0.7 : 0.2)) * Math.PI) / 4;
    const level = Math.sqrt(1 - y * y);
    SKY_DIRECTIONS.set([level * Math.cos(bearing), y, level * Math.sin(bearing)], view * 3);
}

/** A copy of the whole mesh. */
export interface SkyScene {
    positions: Float32Array;
    normals: Int8Array;
    indices: Uint32Array;
    diagonal: number;
    /** Texels along that diagonal. It defaults to `skySideFor` the indices. */
    side?: number;
}

export function skySideFor(indices: Uint32Array): number {
    return Math.min(Math.max(0.8 * Math.sqrt(indices.length), 512), 3072);
}

/** Double-sided ground that was modelled face down is still seen from above, so this flips its normals in place. */
export function flipDownwardNormals(normals: Int8Array): void {
    let surplus = 0;
    for (let at = 0; at < normals.length; at += 4) if (normals[at + 3] & VERTEX_FLAG.doubleSided) surplus -= normals[at + 1] + 50;
    for (let at = 0; surplus > 0 && at < normals.length; at += 4)
        if (normals[at + 3] & VERTEX_FLAG.doubleSided) for (let axis = 0; axis < 3; axis++) normals[at + axis] *= -1;
}

/** Writes each vertex's column, row and height towards the viewer, in texels, and returns the size of the map. */
function project(positions: Float32Array, axes: Float64Array, scale: number, points: Float32Array): [number, number] {
    const size = [0, 0, 0];
    for (let axis = 0; axis < 3; axis++) {
        const x = axes[axis * 3] * scale;
        const y = axes[axis * 3 + 1] * scale;
        const z = axes[axis * 3 + 2] * scale;
        const origin = positions[0] * x + positions[1] * y + positions[2] * z;
        let low = 0;
        let high = 0;
        for (let at = 0; at < positions.length; at += 3) {
            const value = positions[at] * x + positions[at + 1] * y + positions[at + 2] * z - origin;
            points[at + axis] = value;
            if (value < low) low = value;
            if (value > high) high = value;
        }
        // Whole texels keep the map in place when sculpting moves the outermost vertex.
        low = Math.floor(low);
        // The margin leaves room for the normal bias, and puts every height above the cleared map's 0.
        for (let at = axis; at < points.length; at += 3) points[at] += 3 - low;
        size[axis] = Math.ceil(high - low) + 7;
    }
    return [size[0], size[1]];
}

/** The number of texels along a row until a barycentric coordinate, which grows by `slope` a texel, is no longer negative. */
function firstInside(weight: number, slope: number): number {
    return weight < 0 && slope > 0 ? Math.ceil((-SLACK / 2 - weight) / slope) : 0;
}

/** Keeps the greatest height at each whole column and row. Both sides of a triangle block the sky. */
function rasterise(points: Float32Array, indices: Uint32Array, map: Float32Array, columns: number): void {
    for (let at = 0; at < indices.length; at += 3) {
        const a = indices[at] * 3;
        const b = indices[at + 1] * 3;
        const c = indices[at + 2] * 3;
        const ay = points[a + 1];
        const by = points[b + 1];
        const cy = points[c + 1];
        const top = Math.min(ay | 0, by | 0, cy | 0) + 1;
        const bottom = Math.max(ay | 0, by | 0, cy | 0);
        if (top > bottom) continue;
        const ax = points[a];
        const bx = points[b];
        const cx = points[c];
        const left = Math.min(ax | 0, bx | 0, cx | 0) + 1;
        const right = Math.max(ax | 0, bx | 0, cx | 0);
        if (left > right) continue;
        const inverse = 1 / ((bx - ax) * (cy - ay) - (cx - ax) * (by - ay));
        const sx = (cy - ay) * inverse;
        const sy = (ax - cx) * inverse;
        const tx = (ay - by) * inverse;
        const ty = (bx - ax) * inverse;
        const base = points[a + 2];
        const toB = points[b + 2] - base;
        const toC = points[c + 2] - base;
        for (let row = top; row <= bottom; row++) {
            const s = sx * (left - ax) + sy * (row - ay);
            const t = tx * (left - ax) + ty * (row - ay);
            // Visit only the covered span, since a diagonal sliver fills almost none of its bounding box.
            const first = Math.max(0, firstInside(s, sx), firstInside(t, tx), firstInside(1 - s - t, -sx - tx));
            for (let step = first; step <= right - left; step++) {
                const towardsB = s + step * sx;
                const towardsC = t + step * tx;
                if (!(towardsB >= -SLACK && towardsC >= -SLACK && towardsB + towardsC <= 1 + SLACK)) break;
                const height = base + towardsB * toB + towardsC * toC;
                const texel = row * columns + left + step;
                if (height > map[texel]) map[texel] = height;
            }
        }
    }
}

/** Returns a byte for each vertex, with a bit set for each direction of the batch that is open. */
export function viewSky(
    { positions, normals, indices, diagonal, side = skySideFor(indices) }: SkyScene,
    batch: number,
): Uint8Array {
    flipDownwardNormals(normals);
    const seen = new Uint8Array(positions.length / 3);
    const points = new Float32Array(positions.length);
    const map = new Float32Array(Math.ceil(side + 10) ** 2);
    const axes = new Float64Array(9);
    for (let bit = 0; bit < VIEWS_PER_BATCH; bit++) {
        const [x, y, z] = SKY_DIRECTIONS.subarray((batch * VIEWS_PER_BATCH + bit) * 3);
        setUnit(axes, 0, z, 0, -x);
        axes.set([y * axes[2], z * axes[0] - x * axes[2], -y * axes[0], x, y, z], 3);
        const [columns, rows] = project(positions, axes, side / diagonal, points);
        map.fill(0, 0, columns * rows);
        rasterise(points, indices, map, columns);
        markOpen(points, normals, axes, map, columns, seen, bit);
    }
    return seen;
}

function markOpen(
    points: Float32Array,
    normals: Int8Array,
    axes: Float64Array,
    map: Float32Array,
    columns: number,
    seen: Uint8Array,
    bit: number,
): void {
    const [ux, , uz, vx, vy, vz, wx, wy, wz] = axes.map((value) => (value * NORMAL_BIAS) / 127);
    for (let vertex = 0; vertex < seen.length; vertex++) {
        const x = normals[vertex * 4];
        const y = normals[vertex * 4 + 1];
        const z = normals[vertex * 4 + 2];
        const column = (points[vertex * 3] + x * ux + z * uz + 0.5) | 0;
        const row = (points[vertex * 3 + 1] + x * vx + y * vy + z * vz + 0.5) | 0;
        if (map[row * columns + column] <= points[vertex * 3 + 2] + x * wx + y * wy + z * wz + 0.5) seen[vertex] |= 1 << bit;
    }
}
