// Version 1 of the landscape, which saves and the block world lie over, so its heights must never change.
// A smooth layout of ranges and coasts is carved by slope-aligned gully noise, then given valley floors, cliffs and a shore.
import { createRandom, detailWeight, ease, smoothMax } from "../arithmetic.js";
import { cutBySea, OPEN_SEA, seaDepth, shoreDistance } from "../coast.js";
import { Crags } from "../crags.js";
import { createRun, Gullies, RUN } from "../gullies.js";
import { SplineField } from "../splineField.js";
import { valueNoise } from "../valueNoise.js";
import { UPLIFT, type Run, type World } from "../world.js";
import { createLayout } from "./layout.js";

/** Distance between the points at which the layout is evaluated, in layout units. */
const LAYOUT_SPACING = 64;
/** Height that the plains approach far inland, in metres. */
const PLAIN_HEIGHT = 17;
/** Height of sea cliffs where no hill stands behind them, in layout units. */
const BLUFF_HEIGHT = 30;
const GULLY_SIZES = { octaves: 6, wavelength: 440, amplitude: 56, gain: 0.47 };

/** Returns a function that writes the heights of `run`. */
export function createShaper(world: World, run: Run): () => void {
    const { seed, reliefScale, seaBed, plainScale, ruggedness } = world;
    const random = createRandom(seed);
    const layout = new SplineField(createLayout(random, world), LAYOUT_SPACING);
    const [gullySeed, cragSeed, coastSeed, plainSeed] = Array.from({ length: 4 }, () => Math.floor(random() * 0x20000000));
    const crags = new Crags(cragSeed);
    const gullies = new Gullies(gullySeed, GULLY_SIZES);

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
            const x = run.x[at];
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

    return () => {
        gullies.z = run.z;
        gullies.step = run.step;
        layLowlands();
        if (gullies.count === 0) return;
        gullies.carve();
        addUplands();
    };
}
