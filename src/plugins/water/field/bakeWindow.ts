// Turns the ground's heights and the bodies of water into the texels of one window of the field.
import { ToHalfFloat } from "@babylonjs/core/Misc/textureTools.js";
import type { Point } from "../../../core/point.js";
import { yieldAsync } from "../../../core/yieldAsync.js";
import type { WaterBodies } from "../waterBodies.js";
import { createWaterSample } from "../waterBody.js";
import { boundsOf, WINDOW_SIZE, type FieldLayout, type FieldWindow } from "./fieldLayout.js";
import { measureShoreDistances } from "./shoreDistance.js";

/** A level is stored as a count of these steps and a remainder, since one half float would be half a metre out at 1,000 m. */
export const LEVEL_STEP = 32;
/** Metres of depth where there is no ground. */
export const BOTTOMLESS = 100;
/** A window's rows in the texture. The last repeats the first, so that filtering wraps round. */
export const ROWS_PER_WINDOW = WINDOW_SIZE + 1;
export const CHANNELS = 4;
const MAX_HALF_FLOAT = 65000;
/** A body that is narrower than this many texels is left out of a window, where it would colour the land beside it. */
const LEAST_TEXELS = 2;
/** Land that lies lower than the water beside it is given a level this far under itself, so that it does not look wet. */
const DRY_MARGIN = 1;
/** About a millisecond's worth. */
const SAMPLES_PER_TASK = 8000;

/** The water over a terrain, in its own space. */
export interface WaterLevels {
    readonly seaLevel: number;
    readonly bodies: WaterBodies;
    /** World metres for each metre along the terrain's axes. */
    readonly scale: Readonly<Point>;
}

/**
 * Returns half floats in world metres: the depth, the distance to the shore, and the level's two parts. The first two are negative
 * on land. A texel's place in the result is its column and row modulo the window's size, so a shader need not know where the
 * window starts. The work is spread over several tasks.
 */
export async function bakeWindowAsync(
    heights: Float32Array,
    layout: FieldLayout,
    window: FieldWindow,
    water: WaterLevels,
): Promise<Uint16Array> {
    const { x: scaleX, y: scaleY, z: scaleZ } = water.scale;
    const levels = await findLevelsAsync(heights, layout, window, water);
    const depths = new Float32Array(heights.length);
    for (let at = 0; at < depths.length; at++) depths[at] = (levels[at] - heights[at]) * scaleY;
    await yieldAsync();
    const distances = measureShoreDistances(
        depths,
        window.stride * layout.texelX * scaleX,
        window.stride * layout.texelZ * scaleZ,
    );
    await yieldAsync();
    return pack(depths, distances, levels, scaleY, window);
}

async function findLevelsAsync(
    heights: Float32Array,
    layout: FieldLayout,
    window: FieldWindow,
    { seaLevel, bodies }: WaterLevels,
): Promise<Float32Array> {
    const levels = new Float32Array(heights.length).fill(seaLevel);
    const bounds = boundsOf(layout, window);
    const stepX = window.stride * layout.texelX;
    const stepZ = window.stride * layout.texelZ;
    const leastWidth = window.stride > 1 ? LEAST_TEXELS * Math.max(stepX, stepZ) : 0;
    const inWindow = bodies.touching(bounds).filter(({ width }) => width >= leastWidth);
    if (inWindow.length === 0) return levels;

    const isCovered = new Uint8Array(heights.length);
    const sample = createWaterSample();
    let sampleCount = 0;
    for (const body of inWindow) {
        const left = Math.max(Math.ceil((body.bounds.minX - bounds.minX) / stepX), 0);
        const right = Math.min((body.bounds.maxX - bounds.minX) / stepX, WINDOW_SIZE - 1);
        const near = Math.max(Math.ceil((body.bounds.minZ - bounds.minZ) / stepZ), 0);
        const far = Math.min((body.bounds.maxZ - bounds.minZ) / stepZ, WINDOW_SIZE - 1);
        for (let row = near; row <= far; row++) {
            for (let column = left; column <= right; column++) {
                const at = row * WINDOW_SIZE + column;
                if (isCovered[at] || !bodies.sample(bounds.minX + column * stepX, bounds.minZ + row * stepZ, sample)) continue;
                isCovered[at] = 1;
                levels[at] = Math.max(seaLevel, sample.level);
            }
            sampleCount += right - left + 1;
            if (sampleCount < SAMPLES_PER_TASK) continue;
            sampleCount = 0;
            await yieldAsync();
        }
    }
    return extendIntoBanks(levels, heights, isCovered);
}

/** Gives dry texels the level of the water beside them, so that filtering finds the shore between the two. It never floods one. */
function extendIntoBanks(levels: Float32Array, heights: Float32Array, isCovered: Uint8Array): Float32Array {
    const extended = levels.slice();
    for (let row = 1; row < WINDOW_SIZE - 1; row++) {
        for (let at = row * WINDOW_SIZE + 1, end = at + WINDOW_SIZE - 2; at < end; at++) {
            if (!isCovered[at]) continue;
            for (let middle = at - WINDOW_SIZE; middle <= at + WINDOW_SIZE; middle += WINDOW_SIZE) {
                for (let beside = middle - 1; beside <= middle + 1; beside++) {
                    if (isCovered[beside] || !(heights[beside] > levels[beside])) continue;
                    const level = heights[beside] >= levels[at] ? levels[at] : heights[beside] - DRY_MARGIN;
                    extended[beside] = Math.max(extended[beside], level);
                }
            }
        }
    }
    return extended;
}

function pack(
    depths: Float32Array,
    distances: Float32Array,
    levels: Float32Array,
    scaleY: number,
    window: FieldWindow,
): Uint16Array {
    const texels = new Uint16Array(CHANNELS * WINDOW_SIZE * ROWS_PER_WINDOW);
    const wrap = WINDOW_SIZE - 1;
    let level = NaN;
    let steps = 0;
    let remainder = 0;
    for (let row = 0, at = 0; row < WINDOW_SIZE; row++) {
        const rowStart = ((window.row + row) & wrap) * WINDOW_SIZE;
        for (let column = 0; column < WINDOW_SIZE; column++, at++) {
            if (levels[at] !== level) {
                level = levels[at];
                const count = Math.round((level * scaleY) / LEVEL_STEP);
                steps = ToHalfFloat(count);
                remainder = ToHalfFloat(level * scaleY - count * LEVEL_STEP);
            }
            const depth = Number.isNaN(depths[at]) ? BOTTOMLESS : depths[at];
            const to = CHANNELS * (rowStart + ((window.column + column) & wrap));
            texels[to] = ToHalfFloat(Math.max(Math.min(depth, MAX_HALF_FLOAT), -MAX_HALF_FLOAT));
            texels[to + 1] = ToHalfFloat(depth > 0 ? distances[at] : -distances[at]);
            texels[to + 2] = steps;
            texels[to + 3] = remainder;
        }
    }
    return texels.copyWithin(CHANNELS * WINDOW_SIZE ** 2, 0, CHANNELS * WINDOW_SIZE);
}
