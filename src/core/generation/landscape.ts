// The built-in landscape, as a pure function of position, so that any part of it can be made alone and at any spacing.
// A smooth layout of ranges and coasts is carved by slope-aligned gully noise, then given valley floors, cliffs and a shore.
import { TerrainError } from "../terrainError.js";
import { createRandom, detailWeight, ease, smoothMax } from "./arithmetic.js";
import { checkRanges, type Ranges } from "./checkRanges.js";
import { Crags } from "./crags.js";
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
const UPLIFT = 500;
const SEA_DEPTH = 30;
const SHELF_WIDTH = 90;
const SHORE_WOBBLE = 34;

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
    const crags = new Crags(detailSeed + 3);
    const gullies = new Gullies(detailSeed);

    return (worldX, worldZ, worldStep = 1) => {
        const x = worldX * toLayout;
        const z = worldZ * toLayout;
        const step = worldStep * toLayout;
        layout.sample(x, z);
        const { first: uplift, second: inland, third: cliffs } = layout;

        if (inland < -SHELF_WIDTH - SHORE_WOBBLE) return -SEA_DEPTH * lowlandScale;

        let upland = uplift * UPLIFT;
        if (uplift > 0 && inland > -SHORE_WOBBLE) {
            const { firstSlopeX, firstSlopeZ } = layout;
            gullies.x = x;
            gullies.z = z;
            gullies.step = step;
            gullies.slopeX = firstSlopeX * UPLIFT;
            gullies.slopeZ = firstSlopeZ * UPLIFT;
            gullies.depth = (ruggedness * 1.35 * uplift) / (uplift + 0.36);
            gullies.crest = Math.min(0.7, 1.2 * uplift);
            gullies.octaves = 2.8 + 14 * uplift;
            gullies.rounding = 0.1 * ease(1 - uplift * 3.5);
            gullies.carve();
            let carved = upland + gullies.height;
            // Bedrock shows high up and on spurs. Debris buries it in the gullies and lower down.
            const rock = ruggedness * ease((carved + 1.5 * gullies.height + 70 * cliffs - 130) / 170);
            if (rock > 0) {
                crags.x = x;
                crags.z = z;
                crags.step = step;
                crags.ground = carved;
                crags.bedding = cliffs;
                crags.roughen();
                carved += rock * crags.height;
            }
            // Valleys fill with debris up to a floor that rises ever faster towards the peaks.
            upland = smoothMax(carved, upland * (0.5 + 0.2 * uplift), (0.22 * upland) / (1 + 3 * uplift));
        }

        let shore = inland;
        let coast = 0;
        if (inland < 220) {
            coast = detailWeight(150, step) * 0.6 * valueNoise((0.8 * x + 0.6 * z) / 75, (0.8 * z - 0.6 * x) / 75, detailSeed);
            if (cliffs > 0) {
                coast +=
                    cliffs *
                    (0.28 *
                        detailWeight(54, step) *
                        valueNoise((0.6 * x - 0.8 * z) / 27, (0.6 * z + 0.8 * x) / 27, detailSeed + 1) +
                        0.12 * detailWeight(18, step) * valueNoise(x / 9, z / 9, detailSeed + 2));
            }
            shore += SHORE_WOBBLE * coast * (0.4 + 0.6 * cliffs) * ease((220 - inland) / 100);
        }
        if (shore < 0) {
            const out = Math.min(1, -shore / SHELF_WIDTH);
            return -SEA_DEPTH * lowlandScale * (0.25 * out * (2 - out) + 0.75 * ease(out) * ease(out));
        }
        const roll = detailWeight(260, step) * valueNoise((0.6 * x + 0.8 * z) / 130, (0.6 * z - 0.8 * x) / 130, detailSeed + 7);
        const plain = ((17 + 3 * roll) * shore) / (shore + 190);
        upland += 30 * ruggedness * cliffs * cliffs * ease(1 - inland / 520);
        // The sea cuts the land back to a face: steep behind a thin strand where there are cliffs, gentle behind a wide beach elsewhere.
        const behind = Math.max(0, shore - 38 + 30 * cliffs);
        upland *= ease(behind / (24 + 90 * (1 - cliffs) * (1 - cliffs) + 0.25 * upland));
        return plain * lowlandScale + upland * reliefScale;
    };
}
