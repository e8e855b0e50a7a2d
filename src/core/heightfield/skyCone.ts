// How much sky each place sees, and which way it lies: ambient occlusion, and the cone of Oat and Sander's "Ambient Aperture
// Lighting". A page looks only a few texels along each bearing, and inherits from its parent's page the horizon beyond. So
// mountains kilometres away count, neighbours agree, and no worker needs more than its own window.
import type { PageImage } from "../tree/chunkData.js";

const BEARINGS = 8;
const STEP_X = [1, 1, 0, -1, -1, -1, 0, 1];
const STEP_Z = [0, 1, 1, 1, 0, -1, -1, -1];
/** In the cone's texels, each two of the page's. The farthest must stay inside the gutter. */
const NEAR_STEPS = [[1, 2, 3]];
const ROOT_STEPS = [...NEAR_STEPS, [4, 6, 8], [11, 15, 20], [27, 36, 48]];
/** The height of the ground beyond a page's edge, which hides nothing. */
const ABYSS = -1e30;
/** Every other byte of a word, so that two horizons can be weighted in one sum. */
const TWO_BYTES = 0x00ff00ff;
/** A rise is counted in this many steps for each metre per metre, up to `STEEPEST_RISE` steps. */
const RISE_STEPS = 512;
const STEEPEST_RISE = 16 * RISE_STEPS - 1;

/** For each rise, the sine of its elevation, from 0 to 255. */
const SINES = new Uint8Array(STEEPEST_RISE + 1).map((_, rise) => (255 * rise) / Math.hypot(RISE_STEPS, rise) + 0.5);
/** For each sine of a horizon, the open sky above it as a vector: to its middle by solid angle, and as long as its share. */
const SKY_UP = new Float32Array(256).map((_, sine) => ((1 - sine / 255) * (1 + sine / 255)) / 2);
const SKY_OUT = SKY_UP.map((up, sine) => Math.sqrt((1 - sine / 255) ** 2 - up ** 2));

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

/** The horizons of a page, at half its side. Without its parent's, it looks much farther itself. */
export function findHorizons(terrain: Terrain, inherited: Horizons | undefined): Horizons {
    const size = terrain.size / 2;
    const allSteps = inherited ? NEAR_STEPS : ROOT_STEPS;
    const margin = Math.max(...allSteps.flat());
    const heights = halved(terrain.heights, size, margin);
    const horizons = new Uint8Array(size * size * BEARINGS);
    if (inherited) enlargeHorizons(new Int32Array(horizons.buffer), new Int32Array(inherited.buffer), size);
    for (let bearing = 0; bearing < BEARINGS; bearing++) {
        const run = 2 * Math.hypot(STEP_X[bearing] * terrain.spacingX, STEP_Z[bearing] * terrain.spacingZ);
        for (const steps of allSteps) raiseHorizons(horizons, heights, size, margin, bearing, steps, RISE_STEPS / run);
    }
    return horizons;
}

/**
 * Makes an image of half the page's side. Red and green are the x and z of the cone's axis, with 128 for 0. Blue is the share of
 * the sky that is open, out of what an unbroken slope of the same tilt would see.
 */
export function bakeSkyCone(terrain: Terrain, horizons: Horizons): PageImage {
    const size = terrain.size / 2;
    const towards = new Float32Array(BEARINGS);
    for (let bearing = 0; bearing < BEARINGS / 2; bearing++) {
        const runX = STEP_X[bearing] * terrain.spacingX;
        const runZ = STEP_Z[bearing] * terrain.spacingZ;
        towards.set([runX / Math.hypot(runX, runZ), runZ / Math.hypot(runX, runZ)], 2 * bearing);
    }
    const pixels = new Uint8Array(4 * size * size);
    writeCones(pixels, horizons, halved(terrain.slopeX, size), halved(terrain.slopeZ, size), towards);
    return { pixels, columns: size, rows: size };
}

/** The greater of two whole numbers. A branch would often be mispredicted here. */
const greaterOf = (a: number, b: number): number => a - ((a - b) & ((a - b) >> 31));

/** Raises the horizons along one bearing to the ground at three distances. `scale` turns the height of one step into a rise. */
function raiseHorizons(
    horizons: Horizons,
    heights: Float32Array,
    size: number,
    margin: number,
    bearing: number,
    steps: number[],
    scale: number,
): void {
    const line = size + 2 * margin;
    const step = STEP_Z[bearing] * line + STEP_X[bearing];
    const near = step * steps[0];
    const middle = step * steps[1];
    const far = step * steps[2];
    const nearScale = scale / steps[0];
    const middleScale = scale / steps[1];
    const farScale = scale / steps[2];
    for (let row = 0, to = bearing; row < size; row++) {
        for (let at = (row + margin) * line + margin, end = at + size; at < end; at++, to += BEARINGS) {
            const here = heights[at];
            const nearRise = (heights[at + near] - here) * nearScale;
            const middleRise = (heights[at + middle] - here) * middleScale;
            const farRise = (heights[at + far] - here) * farScale;
            const rise = Math.min(Math.max(nearRise, middleRise, farRise, 0) + 0.5, STEEPEST_RISE);
            horizons[to] = greaterOf(horizons[to], SINES[rise | 0]);
        }
    }
}

/** Interpolates a parent's horizons, whose texels are twice as large. A texel is two words. */
function enlargeHorizons(horizons: Int32Array, inherited: Int32Array, size: number): void {
    const line = size + 4;
    for (let row = 0, at = 0; row < size; row++) {
        const start = ((row >> 1) + 1) * line + 2;
        const along = row & 1 ? line : -line;
        for (let word = 0; word < 2 * size; word++, at++) {
            // The parent's texel that holds this one, and its neighbours on this one's side.
            const from = start + 2 * (word >> 2) + (word & 1);
            const aside = from + 2 * (word & 2) - 2;
            const a = inherited[from];
            const b = inherited[aside];
            const c = inherited[from + along];
            const d = inherited[aside + along];
            horizons[at] = weighTwoBytes(a, b, c, d) | (weighTwoBytes(a >> 8, b >> 8, c >> 8, d >> 8) << 8);
        }
    }
}

/** Bilinear weights of 9, 3, 3 and 1 sixteenths, rounded, for the first and third bytes of four words. */
function weighTwoBytes(a: number, b: number, c: number, d: number): number {
    return ((9 * (a & TWO_BYTES) + 3 * ((b & TWO_BYTES) + (c & TWO_BYTES)) + (d & TWO_BYTES) + 0x00080008) >> 4) & TWO_BYTES;
}

/** `towards` has the x and z of the first four bearings. Each is taken together with its opposite. */
function writeCones(
    pixels: Uint8Array,
    horizons: Horizons,
    slopeX: Float32Array,
    slopeZ: Float32Array,
    towards: Float32Array,
): void {
    for (let at = 0; at < slopeX.length; at++) {
        let x = 0;
        let y = 0;
        let z = 0;
        let open = 255 * BEARINGS;
        let openOnSlope = 255 * BEARINGS;
        for (let bearing = 0; bearing < BEARINGS / 2; bearing++) {
            const rise = ((slopeX[at] * towards[2 * bearing] + slopeZ[at] * towards[2 * bearing + 1]) * RISE_STEPS) | 0;
            const tilt = SINES[Math.min(Math.abs(rise), STEEPEST_RISE)];
            // The slope itself hides the sky on its uphill side.
            const tiltBehind = tilt & (rise >> 31);
            const ahead = greaterOf(horizons[at * BEARINGS + bearing], tilt - tiltBehind);
            const behind = greaterOf(horizons[at * BEARINGS + bearing + BEARINGS / 2], tiltBehind);
            const out = SKY_OUT[ahead] - SKY_OUT[behind];
            x += out * towards[2 * bearing];
            y += SKY_UP[ahead] + SKY_UP[behind];
            z += out * towards[2 * bearing + 1];
            open -= ahead + behind;
            openOnSlope -= tilt;
        }
        const scale = 127 / (Math.sqrt(x * x + y * y + z * z) || 1);
        pixels[4 * at] = 128.5 + x * scale;
        pixels[4 * at + 1] = 128.5 + z * scale;
        pixels[4 * at + 2] = (255 * open) / openOnSlope + 0.5;
    }
}

/** A field at half its side, with `margin` texels of `ABYSS` round it. */
function halved(field: Float32Array, size: number, margin = 0): Float32Array {
    const line = size + 2 * margin;
    const result = new Float32Array(line * line).fill(ABYSS);
    for (let row = 0; row < size; row++) {
        let to = (row + margin) * line + margin;
        for (let at = 4 * row * size, end = at + 2 * size; at < end; at += 2) {
            result[to++] = (field[at] + field[at + 1] + field[at + 2 * size] + field[at + 2 * size + 1]) / 4;
        }
    }
    return result;
}
