// The built-in landscape, as a pure function of position, so that any part of it can be made alone and at any spacing.
// A smooth layout of ranges and coasts is carved by slope-aligned gully noise, then given valley floors, cliffs and a shore.
import { TerrainError } from "../terrainError.js";
import { createRandom, detailWeight, ease, saturate, smoothMax } from "./arithmetic.js";
import { checkRanges, type Ranges } from "./checkRanges.js";
import { Gullies } from "./gullies.js";
import { createLandforms } from "./landforms.js";
import { SplineField } from "./splineField.js";
import { valueNoise } from "./valueNoise.js";

/** The character of the built-in landscape. */
export interface LandscapeParams {
    /** Rough height of the peaks in metres, from 0 to 9000. Default 530, or less in proportion where ranges are narrower than 1400 m. */
    relief?: number;
    /** Width of a mountain range in metres, from 50 to 50000. All other features scale with it, and shrink to fit a small island. Default 1400. */
    featureSize?: number;
    /** How much of a large world is mountainous, from 0 (only the range in view of the origin) to 1. Default 0.5. */
    mountains?: number;
    /** Depth of gullies and height of cliffs, from 0 (smooth hills) to 1.5. Default 1. */
    ruggedness?: number;
}

/** Raised whenever a seed's heights change, since saved edits are differences from them. */
export const LANDSCAPE_VERSION = 1;

const RANGES: Ranges<LandscapeParams> = { relief: [0, 9000], featureSize: [50, 50000], mountains: [0, 1], ruggedness: [0, 1.5] };
const DEFAULT_RELIEF = 530;
const DEFAULT_FEATURE_SIZE = 1400;
/** The narrowest island that holds the layout, in layout units. */
const SMALLEST_ISLAND = 3162;
const LAYOUT_SPACING = 64;
/** Height of an uplift of 1, before carving, in layout units. */
const UPLIFT = 450;
const SEA_DEPTH = 30;

export function createLandscape(
    seed: number,
    width: number = SMALLEST_ISLAND,
    params: LandscapeParams = {},
): (x: number, z: number, step: number) => number {
    if (!Number.isFinite(seed)) throw new TerrainError(`The seed must be a finite number, but got ${String(seed)}.`);
    if (typeof width !== "number" || !(width > 0)) {
        throw new TerrainError(`The width must be a positive number of metres or Infinity, but got ${String(width)}.`);
    }
    checkRanges(params, RANGES, "landscape parameter");

    /** Metres to a layout unit. */
    const scale = Math.min((params.featureSize ?? DEFAULT_FEATURE_SIZE) / DEFAULT_FEATURE_SIZE, width / SMALLEST_ISLAND);
    const toLayout = 1 / scale;
    const halfWidth = 0.5 * width * toLayout;
    const reliefScale = params.relief === undefined ? Math.min(1, scale) : params.relief / DEFAULT_RELIEF;
    const lowlandScale = Math.sqrt(Math.min(1, scale));
    const ruggedness = params.ruggedness ?? 1;

    const random = createRandom(seed);
    const layout = new SplineField(createLandforms(random, halfWidth, params.mountains ?? 0.5), LAYOUT_SPACING);
    const detailSeed = Math.floor(random() * 0x20000000);
    const gullies = new Gullies(detailSeed);

    return (worldX, worldZ, worldStep = 1) => {
        const x = worldX * toLayout;
        const z = worldZ * toLayout;
        const step = worldStep * toLayout;
        layout.sample(x, z);
        const { first: uplift, second: inland, third: cliffs } = layout;
        if (inland < -130) return -SEA_DEPTH * lowlandScale;

        let upland = uplift * UPLIFT;
        if (uplift > 0) {
            gullies.x = x;
            gullies.z = z;
            gullies.step = step;
            gullies.slopeX = layout.firstSlopeX * UPLIFT;
            gullies.slopeZ = layout.firstSlopeZ * UPLIFT;
            gullies.depth = (ruggedness * 1.25 * uplift) / (uplift + 0.25);
            gullies.crest = Math.min(1, 2.2 * uplift - 0.7);
            gullies.octaves = 3 + 12 * uplift;
            gullies.carve();
            upland = smoothMax(upland + gullies.height, 0.4 * upland, 0.25 * upland);
        }
        const shore = inland + 12 * cliffs * detailWeight(120, step) * valueNoise(x / 60, z / 60, detailSeed);
        const lowland = shore < 0 ? -SEA_DEPTH * ease(-shore / 110) + 0 * saturate(shore) : (16 * shore) / (shore + 220);
        return lowland * lowlandScale + upland * reliefScale;
    };
}
