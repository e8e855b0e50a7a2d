// Where the ranges, hills and coasts of version 1 lie. Lengths are layout units.
import { ease, saturate, smoothMax } from "../arithmetic.js";
import { OPEN_SEA } from "../coast.js";
import { Landforms, withUnitSummit } from "../landforms.js";
import type { FieldFunction } from "../splineField.js";
import type { World } from "../world.js";

/** The distance from the origin to the crest of the home range. */
const HOME_CREST = 1020;
/** Distance between the great spurs of the home range. */
const SPUR_SPACING = 760;
/** Distance from a crest to the foot of its range. */
const RANGE_REACH = 1000;

/**
 * The layout's channels are the uplift (0 on plains, about 1 on the highest peaks), the rough distance inland from the shore
 * (negative at sea), and how much the ground forms cliffs (0 to 1).
 */
export function createLayout(random: () => number, world: World): FieldFunction {
    const forms = new Landforms(random, world);
    const { headingX, headingZ, spurPhase } = forms;
    const { halfWidth } = world;

    function inlandAt(x: number, z: number, radius: number): number {
        const ragged = forms.raggedAt(x, z);
        const home = 1 - ease((radius - 1800) / 3500);
        const seas = forms.inlandAt(x, z, home, ragged);
        if (halfWidth === Infinity) return seas;

        // A rounded square. Noise only ever cuts into it, so that the shore cannot reach the border.
        const u = (x * x) / (halfWidth * halfWidth);
        const v = (z * z) / (halfWidth * halfWidth);
        const outline = halfWidth * (1 - Math.sqrt(Math.sqrt(u * u + v * v))) - OPEN_SEA - 1;
        // Bays are shallower behind the home range, to leave it room.
        const sheltered = ease((x * headingX + z * headingZ + 300) / 1000) * home;
        const bays = (300 - 190 * sheltered) * (0.7 + ragged) * (0.7 + ragged);
        return Math.min(seas, outline - forms.gulfsAt(x, z) - bays);
    }

    /** Ranges and hills, as if there were no sea. Both die away at the origin, where cameras start. */
    function upliftAt(x: number, z: number, radius: number): number {
        const warpedX = x + 110 * forms.noise(x, z, 1300, 7);
        const warpedZ = z + 110 * forms.noise(x, z, 1300, 8);
        let range = 0;
        if (radius < 2400) {
            const ahead = warpedX * headingX + warpedZ * headingZ;
            const aside = warpedX * headingZ - warpedZ * headingX;
            const across = (ahead - HOME_CREST + (aside * aside) / 2700) / RANGE_REACH;
            const along = aside / 1900;
            // Spurs run out from the summits, and valleys from the saddles between them.
            const bay = aside / SPUR_SPACING + spurPhase + 0.22 * forms.noise(x, z, 1500, 15);
            const toSpur = 2 * Math.abs(bay - Math.floor(bay + 0.5));
            const offCrest = Math.sqrt(across * across + 0.003);
            range = 1.08 - offCrest - along * along + (0.17 + 0.3 * Math.min(offCrest, 0.4)) * (0.45 - toSpur);
        }
        const wild = ease((radius - 1500) / 1400);
        if (wild > 0) range = Math.max(range, forms.farRangesAt(x, z, warpedX, warpedZ, wild));
        const summits = forms.noise(warpedX, warpedZ, 820, 12);
        const rise = range > 0 ? range * (0.8 + 0.04 * summits + 0.24 * forms.peaksAt(warpedX, warpedZ)) : 0;
        const swell = saturate(0.42 + 0.5 * forms.noise(warpedX, warpedZ, 1050, 13) + 0.17 * summits);
        const hilly = forms.hillinessAt(x, z, range, wild);
        const hills = 0.3 * hilly * swell * swell * ease((radius - 120) / 650) * (1 - saturate(rise));
        // Slopes steepen towards the crest, as those cut by rivers do.
        return rise * (0.33 + 0.67 * rise) * ease(radius / 450) + hills;
    }

    return withUnitSummit((x, z, out, offset) => {
        const radius = Math.sqrt(x * x + z * z);
        const inland = inlandAt(x, z, radius);
        const cliffs = ease(0.3 + 1.3 * forms.noise(x, z, 1150, 14)) * ease((radius - 250) / 450);
        // The land sinks to nothing behind a beach, but is still high where it meets the sea in cliffs.
        const fromSea = Math.max(0, inland - 20 + 105 * cliffs);
        const coastal = (1 - smoothMax(0, 1 - fromSea / 440, 0.6)) * ease(fromSea / 110);
        out[offset] = coastal > 0 ? upliftAt(x, z, radius) * coastal : 0;
        out[offset + 1] = inland;
        out[offset + 2] = cliffs;
    });
}
