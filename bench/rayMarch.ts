// The reference for shadows: a ray from the exact surface to the sun, in small steps. It shares no code with the sweep.
import { heightInCell } from "../src/core/heightfield/cell.js";
import type { Point } from "../src/core/point.js";
import type { BenchMap } from "./maps.js";

const STEPS_PER_CELL = 2;

/** NaN off the map. */
function heightAt({ heights, samples, width }: BenchMap, x: number, z: number): number {
    const u = (0.5 + x / width) * (samples - 1);
    const v = (0.5 + z / width) * (samples - 1);
    if (!(u >= 0 && v >= 0 && u < samples - 1 && v < samples - 1)) return NaN;
    const near = (samples - 1 - Math.floor(v)) * samples + Math.floor(u);
    return heightInCell(heights[near], heights[near + 1], heights[near - samples], heights[near - samples + 1], u % 1, v % 1);
}

/** Whether the sun's centre is seen from the ground at x, z. Undefined off the map, and where the ground faces away from it. */
export function isSunlit(map: BenchMap, toSun: Point, x: number, z: number): boolean | undefined {
    const start = heightAt(map, x, z);
    const step = map.width / (map.samples - 1) / STEPS_PER_CELL;
    for (let count = 1; ; count++) {
        const distance = count * step;
        const clearance = start + toSun.y * distance - heightAt(map, x + toSun.x * distance, z + toSun.z * distance);
        if (!(clearance > 0)) return count === 1 ? undefined : Number.isNaN(clearance);
    }
}
