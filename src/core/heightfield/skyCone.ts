// How much sky each place sees, and which way it lies: ambient occlusion, and the cone of Oat and Sander's "Ambient Aperture
// Lighting". A page looks only a few texels along each bearing, and inherits from its parent's page the horizon beyond. So
// mountains kilometres away count, neighbours agree, and no worker needs more than its own window.
import type { PageImage } from "../tree/chunkData.js";

const BEARINGS = 8;
const STEP_X = [1, 1, 0, -1, -1, -1, 0, 1];
const STEP_Z = [0, 1, 1, 1, 0, -1, -1, -1];
/** In the cone's texels, each two of the page's. The farthest must stay inside the gutter. */
const NEAR_STEPS = [1, 2, 3];
const ROOT_STEPS = [1, 2, 3, 4, 6, 8, 11, 15, 20, 27, 36, 48];
/** For each texel, over all bearings: the x, y and z of the open sky, its share, and the share that an unbroken slope would have. */
const SUMS = 5;

/** For each texel and bearing, the sine of the horizon's elevation, from 0 to 255. */
export type Horizons = Uint8Array;

export interface Terrain {
    heights: Float32Array;
    slopeX: Float32Array;
    slopeZ: Float32Array;
    /** Texels along a side, and metres between them. */
    size: number;
    spacingX: number;
    spacingZ: number;
}

/** The quarter of a page's horizons that one child covers, with its gutter. */
export function horizonsForChild(horizons: Horizons, gutter: number, isRight: boolean, isFar: boolean): Horizons {
    const size = Math.sqrt(horizons.length / BEARINGS);
    const part = size / 2 + 2;
    const [left, top] = [isRight, isFar].map((isSecond) => gutter / 4 - 1 + (isSecond ? size / 2 - gutter / 2 : 0));
    const result = new Uint8Array(part * part * BEARINGS);
    for (let row = 0; row < part; row++) {
        const start = ((top + row) * size + left) * BEARINGS;
        result.set(horizons.subarray(start, start + part * BEARINGS), row * part * BEARINGS);
    }
    return result;
}

/**
 * Makes an image of half the page's side. Red and green are the x and z of the cone's axis, with 128 for 0. Blue is the share of
 * the sky that is open, out of what an unbroken slope of the same tilt would see.
 */
export function bakeSkyCone(terrain: Terrain, inherited: Horizons | undefined): { image: PageImage; horizons: Horizons } {
    const size = terrain.size / 2;
    const [heights, slopeX, slopeZ] = [terrain.heights, terrain.slopeX, terrain.slopeZ].map((field) => halved(field, size));
    const horizons = new Uint8Array(size * size * BEARINGS);
    const sines = new Float32Array(size * size);
    const sums = new Float32Array(size * size * SUMS);
    for (let bearing = 0; bearing < BEARINGS; bearing++) {
        const runX = 2 * STEP_X[bearing] * terrain.spacingX;
        const runZ = 2 * STEP_Z[bearing] * terrain.spacingZ;
        const run = Math.hypot(runX, runZ);
        sines.fill(0);
        for (const steps of inherited ? NEAR_STEPS : ROOT_STEPS)
            raiseToSlope(sines, heights, size, steps * STEP_X[bearing], steps * STEP_Z[bearing], 1 / (steps * run));
        turnToSines(sines);
        if (inherited) raiseToInherited(sines, inherited, size, bearing);
        keepHorizons(horizons, sines, bearing);
        addOpenSky(sums, sines, slopeX, slopeZ, runX / run, runZ / run);
    }
    return { image: { pixels: conesOf(sums), columns: size, rows: size }, horizons };
}

/** Raises each value to the rise per metre towards the texel that lies so far off, where that is on the page. */
function raiseToSlope(rises: Float32Array, heights: Float32Array, size: number, x: number, z: number, perMetre: number): void {
    const offset = z * size + x;
    for (let row = Math.max(0, -z); row < Math.min(size, size - z); row++) {
        for (let at = row * size + Math.max(0, -x), end = row * size + Math.min(size, size - x); at < end; at++)
            rises[at] = Math.max(rises[at], (heights[at + offset] - heights[at]) * perMetre);
    }
}

function turnToSines(rises: Float32Array): void {
    for (let at = 0; at < rises.length; at++) rises[at] = sineOf(rises[at]);
}

function raiseToInherited(sines: Float32Array, inherited: Horizons, size: number, bearing: number): void {
    const line = (size / 2 + 2) * BEARINGS;
    for (let row = 0, at = 0; row < size; row++) {
        const start = ((row >> 1) + 1) * line + BEARINGS + bearing;
        const along = row & 1 ? line : -line;
        for (let column = 0; column < size; column++, at++) {
            // The parent's texel that holds this one, and its neighbours on this one's side.
            const from = start + (column >> 1) * BEARINGS;
            const aside = from + ((column & 1) * 2 - 1) * BEARINGS;
            const far = 9 * inherited[from] + 3 * (inherited[aside] + inherited[from + along]) + inherited[aside + along];
            sines[at] = Math.max(sines[at], far * (1 / (16 * 255)));
        }
    }
}

function keepHorizons(horizons: Horizons, sines: Float32Array, bearing: number): void {
    for (let at = 0; at < sines.length; at++) horizons[at * BEARINGS + bearing] = sines[at] * 255 + 0.5;
}

function addOpenSky(
    sums: Float32Array,
    sines: Float32Array,
    slopeX: Float32Array,
    slopeZ: Float32Array,
    x: number,
    z: number,
): void {
    for (let at = 0, to = 0; at < sines.length; at++, to += SUMS) {
        const tiltSine = sineOf(slopeX[at] * x + slopeZ[at] * z);
        const share = 1 - Math.max(sines[at], tiltSine);
        // The middle, by solid angle, of this bearing's open sky.
        const up = 1 - 0.5 * share;
        const out = share * Math.sqrt(1 - up * up);
        sums[to] += out * x;
        sums[to + 1] += share * up;
        sums[to + 2] += out * z;
        sums[to + 3] += share;
        sums[to + 4] += 1 - tiltSine;
    }
}

function conesOf(sums: Float32Array): Uint8Array {
    const pixels = new Uint8Array((4 * sums.length) / SUMS);
    for (let at = 0, to = 0; at < sums.length; at += SUMS, to += 4) {
        const scale = 127 / (Math.sqrt(sums[at] ** 2 + sums[at + 1] ** 2 + sums[at + 2] ** 2) || 1);
        pixels[to] = 128.5 + sums[at] * scale;
        pixels[to + 1] = 128.5 + sums[at + 2] * scale;
        pixels[to + 2] = (255 * sums[at + 3]) / sums[at + 4] + 0.5;
    }
    return pixels;
}

/** Of the elevation that a rise per metre makes; 0 for a fall. */
const sineOf = (rise: number): number => (rise > 0 ? rise / Math.sqrt(1 + rise * rise) : 0);

function halved(field: Float32Array, size: number): Float32Array {
    const result = new Float32Array(size * size);
    for (let row = 0, to = 0; row < size; row++) {
        for (let at = 4 * row * size, end = at + 2 * size; at < end; at += 2) {
            result[to++] = (field[at] + field[at + 1] + field[at + 2 * size] + field[at + 2 * size + 1]) / 4;
        }
    }
    return result;
}
