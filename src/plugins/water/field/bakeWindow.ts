// Turns the ground's heights and the bodies of water into the texels of one window of the field.
import { ToHalfFloat } from "@babylonjs/core/Misc/textureTools.js";
import type { Point } from "../../../core/point.js";
import { yieldAsync } from "../../../core/yieldAsync.js";
import { boxesTouch, createWaterSample, type WaterBody } from "../waterBody.js";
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

/** The water over a terrain, in its own space. */
export interface WaterLevels {
    readonly seaLevel: number;
    readonly bodies: readonly WaterBody[];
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
    const inWindow = bodies.filter((body) => boxesTouch(body.bounds, bounds));
    if (inWindow.length === 0) return levels;

    const stepX = window.stride * layout.texelX;
    const stepZ = window.stride * layout.texelZ;
    const sample = createWaterSample();
    for (const body of inWindow) {
        const left = Math.max(Math.ceil((body.bounds.minX - bounds.minX) / stepX), 0);
        const right = Math.min((body.bounds.maxX - bounds.minX) / stepX, WINDOW_SIZE - 1);
        const near = Math.max(Math.ceil((body.bounds.minZ - bounds.minZ) / stepZ), 0);
        const far = Math.min((body.bounds.maxZ - bounds.minZ) / stepZ, WINDOW_SIZE - 1);
        for (let row = near; row <= far; row++) {
            for (let column = left; column <= right; column++) {
                const at = row * WINDOW_SIZE + column;
                const isCovered = body.sample(bounds.minX + column * stepX, bounds.minZ + row * stepZ, sample);
                if (isCovered) levels[at] = Math.max(levels[at], sample.level);
            }
        }
        await yieldAsync();
    }
    return extendIntoBanks(levels, heights);
}

/** Gives dry texels the level of the water beside them, so that filtering finds the shore between the two. It never floods one. */
function extendIntoBanks(levels: Float32Array, heights: Float32Array): Float32Array {
    const extended = levels.slice();
    for (let row = 1; row < WINDOW_SIZE - 1; row++) {
        for (let at = row * WINDOW_SIZE + 1, end = at + WINDOW_SIZE - 2; at < end; at++) {
            if (!(heights[at] > levels[at])) continue;
            let highest = levels[at];
            for (let middle = at - WINDOW_SIZE; middle <= at + WINDOW_SIZE; middle += WINDOW_SIZE)
                highest = Math.max(highest, levels[middle - 1], levels[middle], levels[middle + 1]);
            extended[at] = Math.min(highest, heights[at]);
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
