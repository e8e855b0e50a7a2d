import { ease, saturate } from "../../../core/generation/arithmetic.js";
import { createNoise, createRoughNoise, Plates } from "./patterns.js";
import { mixPaint, paintOf } from "./picture.js";
import type { Surface } from "./relief.js";

export interface FurrowedBark {
    /** The number of plates across one repeat, and along it. */
    plates: [columns: number, rows: number];
    /** The width of a furrow, as a share of a plate's. */
    furrow: number;
    /** In texels. */
    depth: number;
    colors: [furrow: number, plate: number];
}

const LICHEN = paintOf(0x8b957c);

/** Bark that has split into ridges, plates or scales. */
export function createFurrowedBark({ plates: [columns, rows], furrow, depth, colors }: FurrowedBark): Surface {
    const plates = new Plates(columns, rows, 1);
    const wander = createRoughNoise(8, 16, 2);
    const fibres = createRoughNoise(32, 16, 3);
    const flakes = createNoise(32, 128, 4);
    const patches = createRoughNoise(4, 8, 5);
    const dark = paintOf(colors[0]);
    const pale = paintOf(colors[1]);
    return (u, v) => {
        const fibre = fibres(u, v);
        const flake = flakes(u, v);
        plates.read(u + (0.3 * wander(u, v)) / columns, v + (0.12 * fibre) / rows);
        const raised = ease(plates.inside / furrow + 0.12 * fibre + 0.1);
        const lichen = 0.45 * raised * ease(3 * (patches(u, v) + 0.3 * flake - 0.3));
        return {
            paint: mixPaint(mixPaint(dark, pale, raised), LICHEN, lichen),
            light: 1 + 0.09 * plates.shade + 0.14 * fibre + 0.1 * flake,
            height: depth * raised + 0.9 * fibre + 0.6 * flake,
        };
    };
}

/** White bark, with short dark lines across it, and rough black scars. */
export function createBirchBark(): Surface {
    const lenticels = createNoise(16, 256, 1);
    const bands = createRoughNoise(2, 32, 2);
    const scars = createRoughNoise(4, 16, 3);
    const grain = createRoughNoise(32, 32, 4);
    const white = paintOf(0xdedbd0);
    const cream = paintOf(0xb8ae9a);
    const black = paintOf(0x38332e);
    return (u, v) => {
        const rough = grain(u, v);
        const band = bands(u, v);
        const line = ease(5 * (lenticels(u, v) - 0.62));
        const scar = ease(7 * (scars(u, v) + 0.2 * rough + 0.2 * band - 0.45));
        return {
            paint: mixPaint(mixPaint(white, cream, saturate(0.25 + band)), black, Math.max(0.6 * line, scar)),
            light: 1 + (0.04 + 0.4 * scar) * rough,
            height: 0.5 * band + scar * (2 * rough - 1),
        };
    };
}
