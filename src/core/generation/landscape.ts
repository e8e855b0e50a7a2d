// The built-in landscape, as a pure function of position, so that any part of it can be made alone and at any spacing.
// A smooth layout of ranges and coasts is carved by slope-aligned gully noise, then given valley floors, cliffs and a shore.
import { TerrainError } from "../terrainError.js";
import { createRandom, detailWeight, ease, smoothMax } from "./arithmetic.js";
import { checkRanges, type Ranges } from "./checkRanges.js";
import { cutBySea, OPEN_SEA, seaDepth, shoreDistance } from "./coast.js";
import { Crags } from "./crags.js";
import { createRun, Gullies, RUN } from "./gullies.js";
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

export interface Landscape {
    (x: number, z: number, step?: number): number;
    /** Writes the same heights for points that share their z, in much less time for each. */
    readRow(xs: Float64Array, z: number, step: number, heights: Float32Array): void;
}

/**
 * Returns the height at (x, z), with the sea at 0 and all lengths in metres. Detail too fine for samples `step` apart fades out.
 * The world is an island in a square `width` across and centred on the origin, or endless if `width` is Infinity.
 * The result never depends on earlier calls.
 */
export function createLandscape(seed: number, width: number = SMALLEST_ISLAND, params: LandscapeParams = {}): Landscape {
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

    /** A run of points in metres, and their heights. */
    const run = { count: 0, x: createRun(), heights: createRun() };
    /** For each point that `gullies` holds, its index in the run and its place in the layout. */
    const hills = {
        index: new Int32Array(RUN),
        uplift: createRun(),
        cliffs: createRun(),
        shore: createRun(),
        bluff: createRun(),
    };

    /** Writes the heights of the run's sea bed and plains, and gives its hills to `gullies`. */
    function layLowlands(): void {
        const { count, heights } = run;
        const { z, step } = gullies;
        const rollWeight = detailWeight(260, step);
        gullies.count = 0;
        for (let at = 0; at < count; at++) {
            const x = run.x[at] * toLayout;
            layout.sample(x, z);
            const { first: uplift, second: inland, third: cliffs } = layout;
            const shore = inland < -OPEN_SEA ? -Infinity : shoreDistance(x, z, step, inland, cliffs, coastSeed);
            if (shore < 0) {
                heights[at] = seaBed * seaDepth(-shore);
                continue;
            }
            const roll = rollWeight * valueNoise((0.6 * x + 0.8 * z) / 130, (0.6 * z - 0.8 * x) / 130, plainSeed);
            const plain = ((PLAIN_HEIGHT + 3 * roll) * shore) / (shore + 190);
            const bluff = BLUFF_HEIGHT * ruggedness * cliffs * cliffs * ease(1 - inland / 520);
            heights[at] = plain * plainScale;
            if (!(uplift > 0)) {
                heights[at] += cutBySea(bluff, shore, cliffs) * reliefScale;
                continue;
            }
            const hill = gullies.count++;
            hills.index[hill] = at;
            hills.uplift[hill] = uplift;
            hills.cliffs[hill] = cliffs;
            hills.shore[hill] = shore;
            hills.bluff[hill] = bluff;
            gullies.x[hill] = x;
            gullies.slopeX[hill] = layout.firstSlopeX * UPLIFT;
            gullies.slopeZ[hill] = layout.firstSlopeZ * UPLIFT;
            // Low hills have shallow, few and rounded gullies, which also spares time and triangles.
            gullies.depth[hill] = (ruggedness * 1.35 * uplift) / (uplift + 0.36);
            gullies.crest[hill] = Math.min(0.7, 1.2 * uplift);
            gullies.octaves[hill] = 2.8 + 14 * uplift;
            gullies.rounding[hill] = 0.1 * ease(1 - uplift * 3.5);
        }
    }

    /** Adds the carved mountains and hills to the run's heights. */
    function addUplands(): void {
        crags.z = gullies.z;
        crags.step = gullies.step;
        for (let hill = 0; hill < gullies.count; hill++) {
            const uplift = hills.uplift[hill];
            const cliffs = hills.cliffs[hill];
            const smooth = uplift * UPLIFT;
            let carved = smooth + gullies.height[hill];

            // Bedrock shows high up and on spurs. Debris buries it in the gullies and lower down.
            const rock = ruggedness * ease((carved + 1.5 * gullies.height[hill] + 70 * cliffs - 130) / 170);
            if (rock > 0) {
                crags.x = gullies.x[hill];
                crags.ground = carved;
                crags.bedding = cliffs;
                crags.roughen();
                carved += rock * crags.height;
            }
            // Valleys fill with debris up to a floor that rises ever faster towards the peaks.
            const filled = smoothMax(carved, smooth * (0.5 + 0.2 * uplift), (0.22 * smooth) / (1 + 3 * uplift));
            run.heights[hills.index[hill]] += cutBySea(hills.bluff[hill] + filled, hills.shore[hill], cliffs) * reliefScale;
        }
    }

    function shapeRun(count: number, z: number, step: number): void {
        run.count = count;
        gullies.z = z * toLayout;
        gullies.step = step * toLayout;
        layLowlands();
        if (gullies.count === 0) return;
        gullies.carve();
        addUplands();
    }

    function heightAt(x: number, z: number, step = 1): number {
        run.x[0] = x;
        shapeRun(1, z, step);
        return run.heights[0];
    }

    heightAt.readRow = (xs: Float64Array, z: number, step: number, heights: Float32Array): void => {
        for (let start = 0; start < xs.length; start += RUN) {
            const count = Math.min(RUN, xs.length - start);
            run.x.set(xs.subarray(start, start + count));
            shapeRun(count, z, step);
            heights.set(run.heights.subarray(0, count), start);
        }
    };
    return heightAt;
}
