// The broad layout of the built-in landscape, from domain-warped simplex noise: where ranges, hills and coasts lie.
// Lengths are layout units, which are metres at the default feature size.
import { createNoise2D } from "simplex-noise";
import { ease, saturate, smoothMax } from "./arithmetic.js";
import type { FieldFunction } from "./splineField.js";

/** Distance from the origin to the crest of the range that every world has in view of it. */
const HOME_CREST = 900;
/** Distance from a crest to the foot of its range. */
const RANGE_REACH = 800;

/**
 * Returns the layout of a world `2 * halfWidth` across. Its channels are the uplift (0 on plains, about 1 on the highest
 * peaks), the rough distance inland from the shore (negative at sea), and how much the ground forms cliffs (0 to 1).
 */
export function createLandforms(random: () => number, halfWidth: number, mountains: number): FieldFunction {
    const simplex = createNoise2D(random);
    // Simplex noise is zero at its origin, whatever the seed.
    const shiftX = random() * 256;
    const shiftZ = random() * 256;
    const noise = (x: number, z: number, wavelength: number, layer: number): number =>
        simplex(x / wavelength + shiftX + layer * 17.31, z / wavelength + shiftZ - layer * 29.77);

    // The home range lies ahead of a camera that looks along +Z, towards a corner, where an island has most room.
    const headingX = (random() < 0.5 ? -1 : 1) * (0.45 + 0.25 * random());
    const headingZ = Math.sqrt(1 - headingX * headingX);

    function inlandAt(x: number, z: number, radius: number): number {
        const ragged = 0.62 * noise(x, z, 1250, 0) + 0.27 * noise(x, z, 520, 1) + 0.11 * noise(x, z, 230, 2);
        const home = 1 - ease((radius - 1800) / 3500);
        const continent = home < 1 ? 0.75 * noise(x, z, 19000, 3) + 0.25 * noise(x, z, 5300, 4) : 0;
        const seas = 3200 * (continent * (1 - home) + (halfWidth < Infinity ? 0.55 : 0.28) + 0.3 * home) + 330 * ragged;
        if (halfWidth === Infinity) return seas;

        // A rounded square. Noise only ever cuts into it, so that the shore cannot reach the border.
        const u = (x * x) / (halfWidth * halfWidth);
        const v = (z * z) / (halfWidth * halfWidth);
        const outline = halfWidth * (0.95 - Math.sqrt(Math.sqrt(u * u + v * v)));
        const gulfs =
            Math.max(0, halfWidth - 1600) *
            0.11 *
            (1 + 0.7 * noise(x, z, halfWidth * 0.7, 5) + 0.3 * noise(x, z, halfWidth * 0.23, 6));
        const sheltered = ease((x * headingX + z * headingZ + 300) / 1000) * home;
        const bays = (290 - 170 * sheltered) * Math.max(0, 0.75 + 1.15 * ragged - 0.4 * ragged * Math.min(0, ragged) * -1);
        return Math.min(seas, outline - gulfs - bays);
    }

    function upliftAt(x: number, z: number, radius: number, inland: number): number {
        const warpedX = x + 150 * noise(x, z, 1300, 7);
        const warpedZ = z + 150 * noise(x, z, 1300, 8);
        let range = 0;
        if (radius < 2400) {
            const ahead = warpedX * headingX + warpedZ * headingZ;
            const aside = warpedX * headingZ - warpedZ * headingX;
            const across = (ahead - HOME_CREST + (aside * aside) / 2100) / RANGE_REACH;
            const along = aside / 2000;
            range = 1 - Math.sqrt(across * across + 0.002) - 1.1 * along * along;
        }
        const wild = ease((radius - 1500) / 1400);
        if (wild > 0) {
            // Crests follow the zero line of a noise, inside belts that a broader one picks.
            const belt = ease(0.9 * noise(x, z, 11000, 9) + 2.4 * mountains - 0.6);
            const line = noise(warpedX, warpedZ, 4300, 10) + 0.3 * noise(warpedX, warpedZ, 1900, 11);
            range = Math.max(range, wild * belt * (1.12 - 1.25 * Math.sqrt(line * line + 0.001)));
        }
        const summits = noise(warpedX, warpedZ, 820, 12);
        const rise = saturate(range * 0.8) * 1.25 * (0.86 + 0.16 * summits);
        const swell = saturate(0.42 + 0.5 * noise(warpedX, warpedZ, 1050, 13) + 0.17 * summits);
        const hills = 0.21 * swell * swell * ease((radius - 120) / 650) * (1 - saturate(rise));
        // Slopes steepen towards the crest, as those cut by rivers do.
        const uplift = rise * (0.3 + 0.7 * rise) * ease((radius - 60) / 380) + hills;
        return uplift * (1 - smoothMax(0, 1 - (inland + 40) / 420, 0.5) * 1) * ease((inland + 60) / 160);
    }

    function write(x: number, z: number, gain: number, out: Float64Array, offset: number): void {
        const radius = Math.sqrt(x * x + z * z);
        const inland = inlandAt(x, z, radius);
        out[offset] = inland > -40 ? Math.max(0, upliftAt(x, z, radius, inland)) * gain : 0;
        out[offset + 1] = inland;
        out[offset + 2] = ease(0.3 + 1.3 * noise(x, z, 1150, 14)) * ease((radius - 250) / 450);
    }

    // Scaling by the home range's summit gives every seed peaks of the height asked for.
    const probe = new Float64Array(3);
    let summit = 0;
    for (let z = -400; z <= 1400; z += 60) {
        for (let x = -1400; x <= 1400; x += 60) {
            write(x, z, 1, probe, 0);
            summit = Math.max(summit, probe[0]);
        }
    }
    return (x, z, out, offset) => write(x, z, 1 / summit, out, offset);
}
