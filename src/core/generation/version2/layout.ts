// Where the ranges, hills and coasts of version 2 lie. Lengths are layout units.
// A vale runs from the foot of the home range, through the origin, to a great bay on the far side of the island.
import { ease, saturate, smoothMax } from "../arithmetic.js";
import { Landforms, withUnitSummit } from "../landforms.js";
import type { FieldFunction } from "../splineField.js";
import type { World } from "../world.js";
import { createHomeRange } from "./homeRange.js";

/** The least distance from the smooth shore of an island to the border of its square. */
const SEA_MARGIN = 105;

/**
 * The layout's channels are the uplift (0 at the shore, about 1 on the highest peaks), the rough distance inland from the shore
 * (negative at sea), and how much the ground forms cliffs (0 to 1).
 */
export function createLayout(random: () => number, world: World): FieldFunction {
    const forms = new Landforms(random, world);
    const { headingX, headingZ } = forms;
    const { halfWidth } = world;
    const homeRangeAt = createHomeRange(random, headingX, headingZ);
    /** The direction from the origin to the mouth of the bay. */
    const bayX = -headingX * (0.2 + 0.7 * random());
    const bayZ = -Math.sqrt(1 - bayX * bayX);
    const isletAside = 0.2 * (random() - 0.5);

    /** The distance from the great bay, negative inside it. An islet stands in its mouth. */
    function fromBay(x: number, z: number): number {
        const out = (x * bayX + z * bayZ) / halfWidth;
        const aside = (x * bayZ - z * bayX) / halfWidth;
        const beforeMiddle = Math.max(0, 0.58 - out);
        const fromShore = Math.sqrt(beforeMiddle * beforeMiddle + aside * aside) - 0.29;
        const toIslet = Math.sqrt((out - 0.7) * (out - 0.7) + 0.5 * (aside - isletAside) * (aside - isletAside));
        return halfWidth * Math.max(fromShore, 0.075 - toIslet);
    }

    function inlandAt(x: number, z: number, radius: number): number {
        const ragged = forms.raggedAt(x, z);
        const home = 1 - ease((radius - 1800) / 3500);
        const seas = forms.inlandAt(x, z, home, ragged);
        if (halfWidth === Infinity) return seas;

        // Between a square and a circle. Noise only ever cuts into it, so that the shore cannot reach the border.
        const square = Math.sqrt(Math.sqrt(x * x * x * x + z * z * z * z));
        const outline = halfWidth - 0.5 * square - 0.5 * radius - SEA_MARGIN;
        // Bays are shallower behind the home range, to leave it room.
        const sheltered = ease((x * headingX + z * headingZ + 300) / 1000) * home;
        // Stretching the noise along the radius makes inlets, where round noise would cut off lakes.
        const stretch = 0.35 + (0.55 * halfWidth) / (radius + 1);
        const capes = 0.48 + 0.3 * ragged + 0.5 * forms.noise(stretch * x, stretch * z, 760, 17);
        const bays = (470 - 270 * sheltered) * capes * capes;
        const coast = -smoothMax(bays + forms.gulfsAt(x, z) - outline, 130 * ragged - fromBay(x, z), 120);
        return Math.min(seas, coast);
    }

    /** Ranges and hills, as if there were no sea. Both die away in the vale, where cameras start. */
    function upliftAt(x: number, z: number, radius: number): number {
        const warpedX = x + 110 * forms.noise(x, z, 1300, 7);
        const warpedZ = z + 110 * forms.noise(x, z, 1300, 8);
        let range = radius < 2400 ? homeRangeAt(warpedX, warpedZ) : 0;
        const wild = ease((radius - 1500) / 1400);
        const farRange = wild > 0 ? forms.farRangesAt(x, z, warpedX, warpedZ, wild) : 0;
        if (farRange > 0) range = Math.max(range, farRange * (0.86 + 0.26 * forms.peaksAt(warpedX, warpedZ)));
        const rise = Math.max(0, range);
        const swell = saturate(0.5 + 0.45 * forms.noise(warpedX, warpedZ, 900, 13) + 0.2 * forms.noise(x, z, 420, 12));
        const hills = (0.075 + 0.17 * swell * swell) * forms.hillinessAt(x, z, range, wild) * (1 - saturate(rise));
        const downVale = Math.min(Math.max(0, x * bayX + z * bayZ), 900);
        const offX = x - downVale * bayX;
        const offZ = z - downVale * bayZ;
        const fromVale = Math.sqrt(offX * offX + offZ * offZ);
        // Slopes steepen towards the crest, as those cut by rivers do.
        return rise * (0.5 + 0.5 * rise) * ease(radius / 450) + hills * (0.06 + 0.94 * ease((fromVale - 30) / 560));
    }

    return withUnitSummit((x, z, out, offset) => {
        const radius = Math.sqrt(x * x + z * z);
        const inland = inlandAt(x, z, radius);
        // The head of the bay is all beach.
        const cliffs = ease(0.55 + 1.2 * forms.noise(x, z, 800, 14)) * ease((radius - 600) / 500);
        // The land sinks to nothing behind a beach, but is still high where it meets the sea in cliffs.
        const fromSea = Math.max(0, inland - 20 + 130 * cliffs);
        const coastal = (1 - smoothMax(0, 1 - fromSea / 440, 0.6)) * ease(fromSea / 110);
        out[offset] = coastal > 0 ? upliftAt(x, z, radius) * coastal : 0;
        out[offset + 1] = inland;
        out[offset + 2] = cliffs;
    });
}
