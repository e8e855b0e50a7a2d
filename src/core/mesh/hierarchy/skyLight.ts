// Turns the directions that each vertex sees into a sky cone: the share of the sky that is open, and its mean direction.
import { HORIZON_BATCH, SKY_DIRECTIONS, flipDownwardNormals, VIEWS_PER_BATCH, type SkyScene } from "./skyViews.js";
import { setUnit } from "./soup.js";

/**
 * On level ground the directions' cosines add up to 18. A ceiling has few directions in front of it, so its sum is raised to
 * this.
 */
const LEAST_WEIGHT = 6;
/** The light that a ceiling gains from each open horizontal direction, which stands for light bounced off the ground beyond. */
const BOUNCE = 0.4;
const SMOOTHING_PASSES = 2;
/** The share is rounded to this step, so that neighbouring vertices repeat values and compress better. */
const SHARE_STEP = 2;
/** A mesh counts as enclosed if fewer than this fraction of its vertices see a quarter of the sky. */
const LEAST_OPEN = 0.001;

/** Returns four numbers a vertex: the mean open direction, and the share of the sky that is open. */
function gather(normals: Int8Array, seen: Uint8Array[]): Float32Array {
    const light = new Float32Array(normals.length);
    for (let vertex = 0; vertex < normals.length / 4; vertex++) {
        const nx = normals[vertex * 4] / 127;
        const ny = normals[vertex * 4 + 1] / 127;
        const nz = normals[vertex * 4 + 2] / 127;
        // The normal stands in for the axis where nothing is open.
        let x = nx * 0.1;
        let y = ny * 0.1;
        let z = nz * 0.1;
        let open = 0;
        let total = 0;
        for (let batch = 0, at = 0; batch < seen.length; batch++) {
            const bits = seen[batch][vertex];
            const bounce = batch === HORIZON_BATCH && ny < 0 ? -ny * BOUNCE : 0;
            for (let bit = 0; bit < VIEWS_PER_BATCH; bit++) {
                const dot = nx * SKY_DIRECTIONS[at] + ny * SKY_DIRECTIONS[at + 1] + nz * SKY_DIRECTIONS[at + 2];
                const cosine = (dot + Math.abs(dot)) / 2;
                const weight = ((bits >> bit) & 1) * (cosine + bounce);
                total += cosine;
                open += weight;
                x += weight * SKY_DIRECTIONS[at];
                y += weight * SKY_DIRECTIONS[at + 1];
                z += weight * SKY_DIRECTIONS[at + 2];
                at += 3;
            }
        }
        setUnit(light, vertex * 4, x, y, z);
        light[vertex * 4 + 3] = Math.min(open / Math.max(total, LEAST_WEIGHT), 1);
    }
    return light;
}

/**
 * Averages over the triangles at each position, which hides the banding from so few directions. Copies of a vertex stay equal.
 */
function smooth(light: Float32Array, indices: Uint32Array, positionIds: Uint32Array): Float32Array {
    const sums = new Float32Array(light.length);
    const counts = new Uint32Array(positionIds.length);
    for (let at = 0; at < indices.length; at += 3) {
        const a = positionIds[indices[at]];
        const b = positionIds[indices[at + 1]];
        const c = positionIds[indices[at + 2]];
        counts[a] += 3;
        counts[b] += 3;
        counts[c] += 3;
        for (let channel = 0; channel < 4; channel++) {
            const sum = light[a * 4 + channel] + light[b * 4 + channel] + light[c * 4 + channel];
            sums[a * 4 + channel] += sum;
            sums[b * 4 + channel] += sum;
            sums[c * 4 + channel] += sum;
        }
    }
    for (let at = 0; at < sums.length; at++) sums[at] /= counts[at >> 2] || 1;
    return sums;
}

/**
 * Returns `MeshVertices.sky`, given every batch of `viewSky`. Returns undefined for an enclosed mesh, which it would only turn
 * black.
 */
export function skyLight(
    { normals, indices }: Omit<SkyScene, "positions">,
    positionIds: Uint32Array,
    seen: Uint8Array[],
): Int8Array | undefined {
    flipDownwardNormals(normals);
    let light = gather(normals, seen);
    for (let pass = 0; pass < SMOOTHING_PASSES; pass++) light = smooth(light, indices, positionIds);
    let open = 0;
    for (const positionId of positionIds) if (light[positionId * 4 + 3] > 0.25) open++;
    if (open < LEAST_OPEN * positionIds.length) return undefined;
    const sky = new Int8Array(normals.length);
    const axis = new Float64Array(3);
    for (let vertex = 0; vertex < positionIds.length; vertex++) {
        const at = positionIds[vertex] * 4;
        if (setUnit(axis, 0, light[at], light[at + 1], light[at + 2]) === 0) axis[1] = 1;
        for (let channel = 0; channel < 3; channel++) sky[vertex * 4 + channel] = Math.round(axis[channel] * 127);
        sky[vertex * 4 + 3] = Math.min(Math.round((light[at + 3] * 127) / SHARE_STEP + 0.01) * SHARE_STEP, 127);
    }
    return sky;
}
