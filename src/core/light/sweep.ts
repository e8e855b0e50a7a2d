// Shadows of a heightfield in one pass. Parallel rays cross the grid away from the sun. Each carries the height of the shadow, which
// sinks by the sun's slope at every step and rises to any ground above it (a one-bearing form of Timonen and Westerholm's sweep).
import { paddedWidth, SWEEP_PLANES } from "./sweepLevels.js";

/** Heights on a regular grid, in the terrain's own space. NaN casts nothing. */
export interface SweepGrid {
    heights: Float32Array;
    columns: number;
    rows: number;
    /** Metres: where the first sample stands, and the steps to the next. */
    x: number;
    z: number;
    stepX: number;
    stepZ: number;
}

export interface Sun {
    /** Unit vector towards it. */
    x: number;
    y: number;
    z: number;
    /** Radians across. A shadow's edge is this soft. */
    size: number;
}

export interface Sweep {
    grid: SweepGrid;
    /** From 0 to 1: how much sun reaches the ground. */
    light: Float32Array;
    /** For each sample: the height up to which the air is in shadow, and the distance in metres to whatever casts that shadow. */
    ceiling: Float32Array;
    reach: Float32Array;
}

const NO_SHADOW = -1e9;
/**
 * The least slope that is assumed between the ground and the top of a shadow, so that a shadow's edge never becomes too sharp.
 */
const LEAST_SLOPE = 0.05;

/** `outer` is a sweep of a larger grid round this one, whose shadows reach in across the border. */
export function sweepShadows(grid: SweepGrid, sun: Sun, outer?: Sweep): Sweep {
    const { heights, columns, rows, stepX, stepZ } = grid;
    const result = {
        grid,
        light: new Float32Array(heights.length),
        ceiling: new Float32Array(heights.length),
        reach: new Float32Array(heights.length),
    };
    const level = Math.hypot(sun.x, sun.z);
    // The sweep follows the lower edge of the sun's disc. The penumbra is then faded in from the shadow that this casts.
    const elevation = Math.atan2(sun.y, level) - sun.size / 2;
    if (elevation <= -sun.size) return { ...result, ceiling: result.ceiling.fill(-NO_SHADOW) };
    if (level < 1e-6) return { ...result, light: result.light.fill(1), ceiling: result.ceiling.fill(NO_SHADOW) };

    // Rays advance one line at a time along the major axis, and drift by `drift` samples along the minor.
    const isAlongX = Math.abs(sun.x) / stepX > Math.abs(sun.z) / stepZ;
    const [lines, length, lineStride, sampleStride] = isAlongX ? [columns, rows, 1, columns] : [rows, columns, columns, 1];
    const [major, minor] = isAlongX ? [sun.x / stepX, sun.z / stepZ] : [sun.z / stepZ, sun.x / stepX];
    const drift = -minor / Math.abs(major);
    const run = level / Math.abs(major);
    const drop = run * Math.tan(elevation);
    const leastRamp = run * LEAST_SLOPE;
    const spread = sun.size / Math.cos(elevation) ** 2;

    const shift = drift > 0 ? Math.ceil(drift * lines) : 0;
    const ceilings = new Float32Array(length + lines + 3).fill(NaN);
    const reaches = new Float32Array(ceilings.length);
    /** The ground that each ray passed over on the line before. */
    const grounds = new Float32Array(ceilings.length).fill(NaN);
    /** How far the ground between each ray and the next sank below the straight line that joins them, on the line before. */
    const sags = new Float32Array(ceilings.length);
    const { light, ceiling, reach } = result;
    let floor = NaN;
    for (let line = 0; line < lines; line++) {
        const start = (major > 0 ? lines - 1 - line : line) * lineStride;
        // Sample i of this line lies between rays i + first and i + first + 1.
        const offset = shift - drift * line;
        const first = Math.floor(offset);
        const part = offset - first;
        for (let ray = first; ray <= first + length; ray++) {
            if (Number.isNaN(ceilings[ray])) {
                const at = start + Math.min(ray - first, length - 1) * sampleStride;
                const from = outer
                    ? nearestSample(outer.grid, grid.x + (at % columns) * stepX, grid.z + Math.floor(at / columns) * stepZ)
                    : -1;
                const isShaded = from >= 0 && outer!.light[from] < 1;
                ceilings[ray] = isShaded ? outer!.ceiling[from] : NO_SHADOW;
                reaches[ray] = isShaded ? outer!.reach[from] : 0;
            } else {
                ceilings[ray] -= drop;
                reaches[ray] += run;
            }
        }
        for (let sample = 0, at = start, ray = first; sample < length; sample++, ray++) {
            const near = ceilings[ray];
            const far = ceilings[ray + 1];
            // At the border, one of the two rays has yet to meet any ground.
            const height = Math.min(near, far) < NO_SHADOW / 2 ? NO_SHADOW : near + part * (far - near);
            ceiling[at] = height;
            reach[at] = reaches[ray] + part * (reaches[ray + 1] - reaches[ray]);
            // Light a hole as if the ground continued. Otherwise the blur would give it a bright rim in the shade.
            if (!Number.isNaN(heights[at])) floor = heights[at];
            // The depth in shadow changes by `ramp` over one step. Fading over that range, centred on 0, antialiases the edge.
            const ramp = Math.abs(floor + drop - grounds[ray] - part * (grounds[ray + 1] - grounds[ray])) || 0;
            const depth = height - sags[ray] - floor + ramp / 2;
            light[at] = depth > 0 ? Math.max(1 - depth / (Math.max(ramp, leastRamp) + spread * reach[at]), 0) : 1;
            at += sampleStride;
        }
        for (let sample = 0, at = start, ray = first + 1; sample < length - 1; sample++, ray++) {
            const ground = heights[at + sampleStride] + part * (heights[at] - heights[at + sampleStride]);
            grounds[ray] = ground;
            // Rays on the two sides of a gully pass above its bed. Without this, the gully would shade itself.
            const sag = grounds[ray - 1] + part * (ground - grounds[ray - 1]) - heights[at];
            sags[ray - 1] = sag > 0 ? sag : 0;
            if (ground > ceilings[ray]) {
                ceilings[ray] = ground;
                reaches[ray] = 0;
            }
            at += sampleStride;
        }
    }
    return result;
}

function nearestSample({ columns, rows, ...grid }: SweepGrid, x: number, z: number): number {
    const column = Math.round((x - grid.x) / grid.stepX);
    const row = Math.round((z - grid.z) / grid.stepZ);
    return column >= 0 && row >= 0 && column < columns && row < rows ? row * columns + column : -1;
}

/**
 * Encodes a sweep as three planes of bytes. The first is the light, blurred over its neighbours. The others are the height of the
 * shadow's top in 16 bits, high byte first, from `low` to `high`. The ground reads the light, which does not depend on the
 * triangles drawn. Objects above the ground compare their height with the shadow's.
 */
export function encodeSweep({ grid, light, ceiling, reach }: Sweep, sun: Sun, low: number, high: number): Uint8Array {
    const { columns, rows, heights } = grid;
    const width = paddedWidth(columns);
    const plane = width * rows;
    const pixels = new Uint8Array(SWEEP_PLANES * plane);
    const scale = 65535 / (high - low);
    const blurred = new Float32Array(columns);
    for (let row = 0; row < rows; row++) {
        const before = row > 0 ? -columns : 0;
        const after = row < rows - 1 ? columns : 0;
        for (let column = 0, at = row * columns; column < columns; column++, at++) {
            blurred[column] = light[at + before] + 3 * light[at] + light[at + after];
        }
        for (let column = 0, at = row * columns; column < columns; column++, at++) {
            const sum = blurred[Math.max(column - 1, 0)] + 3 * blurred[column] + blurred[Math.min(column + 1, columns - 1)];
            const texel = row * width + column;
            pixels[texel] = (sum * 255) / 25 + 0.5;
            // Store the height of the middle of the penumbra, or of the ground if that is higher.
            const middle = ceiling[at] - (sun.size * reach[at]) / 2;
            const steps = Math.min(Math.max(((heights[at] > middle ? heights[at] : middle) - low) * scale, 0), 65535);
            pixels[plane + texel] = steps >> 8;
            pixels[2 * plane + texel] = steps & 255;
        }
    }
    return pixels;
}
