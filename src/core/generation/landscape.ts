// The built-in landscape, as a pure function of position, so that any part of it can be made alone and at any spacing.
// A smooth layout of ranges and coasts is carved by slope-aligned gully noise, then given valley floors, cliffs and a shore.
import { TerrainError } from "../terrainError.js";
import { createRandom, detailWeight, ease, smoothMax } from "./arithmetic.js";
import { checkRanges, type Ranges } from "./checkRanges.js";
import { cutBySea, OPEN_SEA, seaDepth, shoreDistance } from "./coast.js";
import { Crags } from "./crags.js";
import { Gullies } from "./gullies.js";
import { createLandforms } from "./landforms.js";
import { LANDSCAPE_DEFAULTS, type LandscapeParams } from "./landscapeParams.js";
import { SplineField } from "./splineField.js";
import { valueNoise } from "./valueNoise.js";

export type { LandscapeParams };

const RANGES: Ranges<LandscapeParams> = { relief: [0, 9000], featureSize: [50, 50000], mountains: [0, 1], ruggedness: [0, 1.5] };
const { relief: DEFAULT_RELIEF, featureSize: DEFAULT_FEATURE_SIZE } = LANDSCAPE_DEFAULTS;
/** The narrowest island that holds the layout, in layout units. */
const SMALLEST_ISLAND = 3162;
/** Distance between the points at which the layout is evaluated, in layout units. */
const LAYOUT_SPACING = 64;
/** Height of an uplift of 1, before carving, in layout units. */
const UPLIFT = 500;
/** The depth of the open sea, in metres. */
const SEA_DEPTH = 30;
/** Height that the plains approach far inland, in metres. */
const PLAIN_HEIGHT = 17;
/** Height of sea cliffs where no hill stands behind them, in layout units. */
const BLUFF_HEIGHT = 30;

/**
 * Returns the height at (x, z), with the sea at 0 and all lengths in metres. Detail too fine for samples `step` apart fades out.
 * The world is an island in a square `width` across and centred on the origin, or endless if `width` is Infinity.
 * The result never depends on earlier calls, but neighbouring samples share work, so rows along X are fastest.
 */
export function createLandscape(
    seed: number,
    width: number = SMALLEST_ISLAND,
    params: LandscapeParams = {},
): (x: number, z: number, step: number) => number {
    if (!Number.isFinite(seed)) throw new TerrainError(`The seed must be a finite number, but got ${String(seed)}.`);
    if (typeof width !== "number" || !(width > 0)) {
        throw new TerrainError(`The width must be a positive number of metres or Infinity, but got ${String(width)}.`);
    }
    checkRanges(params, RANGES, "params", "landscape parameter");

    /** The length of a layout unit, in metres. */
    const scale = Math.min((params.featureSize ?? DEFAULT_FEATURE_SIZE) / DEFAULT_FEATURE_SIZE, width / SMALLEST_ISLAND);
    const toLayout = 1 / scale;
    const halfWidth = 0.5 * width * toLayout;
    const reliefScale = params.relief === undefined ? Math.min(1, scale) : params.relief / DEFAULT_RELIEF;
    // The sea bed and the plains shrink less than the rest, so that a small island still stands clear of its beaches.
    const seaBed = -SEA_DEPTH * Math.sqrt(Math.min(1, scale));
    const plainScale = Math.sqrt(Math.sqrt(Math.min(1, scale)));
    const ruggedness = params.ruggedness ?? LANDSCAPE_DEFAULTS.ruggedness;

    const random = createRandom(seed);
    const layout = new SplineField(
        createLandforms(random, halfWidth, params.mountains ?? LANDSCAPE_DEFAULTS.mountains),
        LAYOUT_SPACING,
    );
    const [gullySeed, cragSeed, coastSeed, plainSeed] = Array.from({ length: 4 }, () => Math.floor(random() * 0x20000000));
    const crags = new Crags(cragSeed);
    const gullies = new Gullies(gullySeed);

    /** Height of the mountains and hills, in layout units, at the point that `layout` last sampled. */
    function uplandAt(x: number, z: number, step: number): number {
        const { first: uplift, third: cliffs } = layout;
        const smooth = uplift * UPLIFT;
        gullies.x = x;
        gullies.z = z;
        gullies.step = step;
        gullies.slopeX = layout.firstSlopeX * UPLIFT;
        gullies.slopeZ = layout.firstSlopeZ * UPLIFT;
        // Low hills have shallow, few and rounded gullies, which also spares time and triangles.
        gullies.depth = (ruggedness * 1.35 * uplift) / (uplift + 0.36);
        gullies.crest = Math.min(0.7, 1.2 * uplift);
        gullies.octaves = 2.8 + 14 * uplift;
        gullies.rounding = 0.1 * ease(1 - uplift * 3.5);
        gullies.carve();
        let carved = smooth + gullies.height;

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
        return smoothMax(carved, smooth * (0.5 + 0.2 * uplift), (0.22 * smooth) / (1 + 3 * uplift));
    }

    return (worldX, worldZ, worldStep = 1) => {
        const x = worldX * toLayout;
        const z = worldZ * toLayout;
        const step = worldStep * toLayout;
        layout.sample(x, z);
        const { first: uplift, second: inland, third: cliffs } = layout;
        if (inland < -OPEN_SEA) return seaBed;
        const shore = shoreDistance(x, z, step, inland, cliffs, coastSeed);
        if (shore < 0) return seaBed * seaDepth(-shore);

        const roll = detailWeight(260, step) * valueNoise((0.6 * x + 0.8 * z) / 130, (0.6 * z - 0.8 * x) / 130, plainSeed);
        const plain = ((PLAIN_HEIGHT + 3 * roll) * shore) / (shore + 190);
        const bluff = BLUFF_HEIGHT * ruggedness * cliffs * cliffs * ease(1 - inland / 520);
        const upland = bluff + (uplift > 0 ? uplandAt(x, z, step) : 0);
        return plain * plainScale + cutBySea(upland, shore, cliffs) * reliefScale;
    };
}
