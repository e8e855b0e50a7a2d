// Version 2 of the landscape. Streams cut valleys into a smooth layout of ranges and hills, and end in coves. Gullies run down
// the valleys' sides, bare rock weathers into crags and ledges, and scree buries the foot of it.
import { createRandom, ease, smoothMax } from "../arithmetic.js";
import { cutBySea } from "../coast.js";
import { Crags } from "../crags.js";
import { createRun, Gullies, RUN } from "../gullies.js";
import { SplineField } from "../splineField.js";
import { UPLIFT, type Run, type World } from "../world.js";
import { createLayout } from "./layout.js";
import { Ledges } from "./ledges.js";
import { Places } from "./places.js";
import { HINTERLAND, Shore } from "./shore.js";
import { Streams } from "./streams.js";
import { Valleys } from "./valleys.js";

/** Distance between the points at which the layout is evaluated, in layout units. */
const LAYOUT_SPACING = 76;
/** Height that the plains approach far inland, in metres. */
const PLAIN_HEIGHT = 18;
/** Height of sea cliffs where no hill stands behind them, in layout units. */
const BLUFF_HEIGHT = 30;
const GULLY_SIZES = { octaves: 5, wavelength: 210, amplitude: 27, gain: 0.49 };

/** Returns a function that writes the heights of `run`. */
export function createShaper(world: World, run: Run): () => void {
    const { reliefScale, plainScale, ruggedness } = world;
    const random = createRandom(world.seed);
    const nextSeed = (): number => Math.floor(random() * 0x20000000);
    const channels = createLayout(random, world);
    const layout = new SplineField(channels, LAYOUT_SPACING);
    const places = new Places();
    const valleys = new Valleys(run, places, new Streams(channels, nextSeed()), nextSeed());
    const gullies = new Gullies(nextSeed(), GULLY_SIZES);
    const crags = new Crags(nextSeed());
    const ledges = new Ledges(nextSeed());
    const shore = new Shore(run, places, world, nextSeed());
    // Ledges take the place of the crags' own even beds.
    crags.bedding = 0;
    /** A valley must not cut below the plain, however rugged the land is. */
    const valleyCut = 1.08 * Math.min(ruggedness, 1.05);
    const ravineCut = Math.min(ruggedness, 1);
    /** For each point that `gullies` holds: its index in the run, and its height before and after it is carved. */
    const hills = { index: new Int32Array(RUN), smooth: createRun(), carved: createRun() };

    function readLayout(): void {
        for (let at = 0; at < run.count; at++) {
            layout.sample(run.x[at], run.z);
            places.uplift[at] = layout.first;
            places.slopeX[at] = layout.firstSlopeX;
            places.slopeZ[at] = layout.firstSlopeZ;
            places.inland[at] = layout.second;
            places.cliffs[at] = layout.third;
        }
    }

    /** Cuts the valleys into the land, and gives it to `gullies`. */
    function layHills(): void {
        gullies.count = 0;
        for (let at = 0; at < run.count; at++) {
            if (places.shore[at] < 0) continue;
            const uplift = places.uplift[at];
            const floor = places.floor[at];
            // A valley takes most of a low hill's height, and less of a mountain's.
            const cut = valleyCut / (1 + 2.4 * uplift);
            const kept = 1 + cut * (0.12 - places.valley[at]);
            const hill = gullies.count++;
            hills.index[hill] = at;
            hills.smooth[hill] = UPLIFT * uplift * kept * (1 - (ravineCut * places.ravine[at]) / (2.5 + 40 * uplift));
            gullies.x[hill] = run.x[at];
            gullies.slopeX[hill] = UPLIFT * (places.slopeX[at] * kept - cut * uplift * places.valleySlopeX[at]);
            gullies.slopeZ[hill] = UPLIFT * (places.slopeZ[at] * kept - cut * uplift * places.valleySlopeZ[at]);
            // Gullies die out on a valley's floor, which they would dam.
            const onSide = 1 - 0.85 * ease(2.5 * floor - 1.5);
            gullies.depth[hill] = (ruggedness * onSide * 1.35 * uplift) / (uplift + 0.3);
            gullies.crest[hill] = Math.min(1.3, 1.7 * uplift) * (1 - 1.3 * floor);
            // Low hills have few and rounded gullies, and plains have none, which also spares time and triangles.
            gullies.octaves[hill] = Math.min(1.5 + 9 * uplift, 40 * uplift - 0.6);
            gullies.rounding[hill] = 0.14 * ease(1 - uplift * 3);
        }
    }

    /** Bedrock shows high up and on spurs. */
    function addRock(): void {
        crags.z = run.z;
        ledges.z = run.z;
        crags.step = run.step;
        ledges.step = run.step;
        for (let hill = 0; hill < gullies.count; hill++) {
            const spur = gullies.height[hill];
            const carved = hills.smooth[hill] + spur;
            const rock = ruggedness * ease((carved + 4 * spur - 90 * places.floor[hills.index[hill]] - 70) * (1 / 130));
            hills.carved[hill] = carved;
            if (rock === 0) continue;
            crags.x = gullies.x[hill];
            ledges.x = gullies.x[hill];
            crags.roughen();
            ledges.ground = carved + 0.9 * rock * crags.height;
            ledges.cut();
            // On a crest, a ledge would stand as a row of pinnacles.
            hills.carved[hill] = ledges.ground + rock * (1 - ease(spur * (1 / 22))) * ledges.height;
        }
    }

    /** Writes the heights of the land: the plain, and on it the hills, as far as the sea has left them. */
    function writeLand(): void {
        for (let hill = 0; hill < gullies.count; hill++) {
            const at = hills.index[hill];
            const smooth = hills.smooth[hill];
            const fromShore = places.shore[at];
            // Scree fills the gullies to an even slope. Less of it has gathered near the summits.
            const scree = smooth - ruggedness * smooth * (0.008 + 0.00011 * smooth);
            let height = smoothMax(hills.carved[hill], scree, ruggedness * Math.min(2, 0.05 * smooth));
            if (places.inland[at] < HINTERLAND) {
                const cliffs = places.cliffs[at];
                const bluff = BLUFF_HEIGHT * ruggedness * cliffs * cliffs * ease(1 - places.inland[at] * (1 / HINTERLAND));
                height = cutBySea(height + bluff, fromShore, cliffs);
            }
            const plain = (PLAIN_HEIGHT * fromShore * (1 - 0.4 * ravineCut * places.ravine[at])) / (fromShore + 260);
            run.heights[at] = plain * plainScale + height * reliefScale;
        }
    }

    return () => {
        readLayout();
        valleys.measure();
        shore.lay();
        layHills();
        gullies.z = run.z;
        gullies.step = run.step;
        gullies.carve();
        addRock();
        writeLand();
    };
}
