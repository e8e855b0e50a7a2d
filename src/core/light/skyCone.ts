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
    const pixels = new Uint8Array(size * size * 4);
    const steps = inherited ? NEAR_STEPS : ROOT_STEPS;
    const runX = STEP_X.map((step) => 2 * step * terrain.spacingX);
    const runZ = STEP_Z.map((step) => 2 * step * terrain.spacingZ);
    const runs = runX.map((run, bearing) => Math.hypot(run, runZ[bearing]));
    const perRun = Float64Array.from(runs, (run) => 1 / run);
    const [unitX, unitZ] = [runX, runZ].map((along) => Float64Array.from(along, (run, bearing) => run / runs[bearing]));
    const perStep = Float64Array.from(steps, (step) => 1 / step);
    const part = size / 2 + 2;
    for (let row = 0, at = 0; row < size; row++) {
        for (let column = 0; column < size; column++, at++) {
            // The parent's texel that holds this one, and its neighbours on this one's side.
            const parent = (((row >> 1) + 1) * part + (column >> 1) + 1) * BEARINGS;
            const aside = column & 1 ? BEARINGS : -BEARINGS;
            const along = row & 1 ? part * BEARINGS : -part * BEARINGS;
            const height = heights[at];
            let open = 0;
            let unbroken = 0;
            let x = 0;
            let y = 0;
            let z = 0;
            for (let bearing = 0; bearing < BEARINGS; bearing++) {
                const stepX = STEP_X[bearing];
                const stepZ = STEP_Z[bearing];
                const room = Math.min(roomFor(stepX, column, size), roomFor(stepZ, row, size));
                const stride = stepZ * size + stepX;
                let rise = 0;
                for (let index = 0; index < steps.length && steps[index] <= room; index++)
                    rise = Math.max(rise, (heights[at + stride * steps[index]] - height) * perStep[index]);
                let sine = sineOf(rise * perRun[bearing]);
                if (inherited) {
                    const from = parent + bearing;
                    const far =
                        9 * inherited[from] +
                        3 * (inherited[from + aside] + inherited[from + along]) +
                        inherited[from + aside + along];
                    sine = Math.max(sine, far * (1 / (16 * 255)));
                }
                horizons[at * BEARINGS + bearing] = sine * 255 + 0.5;
                const tiltSine = sineOf(slopeX[at] * unitX[bearing] + slopeZ[at] * unitZ[bearing]);
                const share = 1 - Math.max(sine, tiltSine);
                unbroken += 1 - tiltSine;
                open += share;
                // The middle, by solid angle, of this bearing's open sky.
                const up = 1 - 0.5 * share;
                const out = share * Math.sqrt(1 - up * up);
                x += out * unitX[bearing];
                y += share * up;
                z += out * unitZ[bearing];
            }
            const scale = 127 / (Math.sqrt(x * x + y * y + z * z) || 1);
            pixels[4 * at] = 128.5 + x * scale;
            pixels[4 * at + 1] = 128.5 + z * scale;
            pixels[4 * at + 2] = (255 * open) / unbroken + 0.5;
        }
    }
    return { image: { pixels, columns: size, rows: size }, horizons };
}

/** Of the elevation that a rise per metre makes; 0 for a fall. */
const sineOf = (rise: number): number => (rise > 0 ? rise / Math.sqrt(1 + rise * rise) : 0);

/** Steps that stay on the page. */
const roomFor = (step: number, at: number, size: number): number => (step === 0 ? size : step > 0 ? size - 1 - at : at);

function halved(field: Float32Array, size: number): Float32Array {
    const result = new Float32Array(size * size);
    for (let row = 0, to = 0; row < size; row++) {
        for (let at = 4 * row * size, end = at + 2 * size; at < end; at += 2) {
            result[to++] = (field[at] + field[at + 1] + field[at + 2 * size] + field[at + 2 * size + 1]) / 4;
        }
    }
    return result;
}
