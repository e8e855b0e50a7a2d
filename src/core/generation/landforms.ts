// The broad layout of the built-in landscape, from domain-warped simplex noise: where ranges, hills and coasts lie.
// Lengths are layout units, which are metres at the default feature size.
import { createNoise2D } from "simplex-noise";
import { ease, hash, saturate, smoothMax } from "./arithmetic.js";
import { OPEN_SEA } from "./coast.js";
import type { FieldFunction } from "./splineField.js";

/** The distance from the origin to the crest of the home range, the mountains that every world has in view of its origin. */
const HOME_CREST = 1020;
/** Distance between the great spurs of the home range. */
const SPUR_SPACING = 760;
/** Distance between summits. */
const PEAK_SPACING = 600;
/** Distance from a crest to the foot of its range. */
const RANGE_REACH = 1000;

/**
 * Returns the layout of a world `2 * halfWidth` across. Its channels are the uplift (0 on plains, about 1 on the highest
 * peaks), the rough distance inland from the shore (negative at sea), and how much the ground forms cliffs (0 to 1).
 */
export function createLandforms(random: () => number, halfWidth: number, mountains: number): FieldFunction {
    const simplex = createNoise2D(random);
    // Simplex noise is zero at its origin, whatever the seed.
    const peakSeed = Math.floor(random() * 0x20000000);
    const shiftX = random() * 256;
    const shiftZ = random() * 256;
    const noise = (x: number, z: number, wavelength: number, layer: number): number =>
        simplex(x / wavelength + shiftX + layer * 17.31, z / wavelength + shiftZ - layer * 29.77);

    // The home range lies ahead of a camera that looks along +Z, towards a corner, where an island has most room.
    const headingX = (random() < 0.5 ? -1 : 1) * (0.45 + 0.25 * random());
    const spurPhase = random();
    const headingZ = Math.sqrt(1 - headingX * headingX);

    function inlandAt(x: number, z: number, radius: number): number {
        const ragged = 0.58 * noise(x, z, 1350, 0) + 0.29 * noise(x, z, 560, 1) + 0.13 * noise(x, z, 250, 2);
        // Seas and lakes keep away from the origin.
        const home = 1 - ease((radius - 1800) / 3500);
        const continent = home < 1 ? 0.75 * noise(x, z, 19000, 3) + 0.25 * noise(x, z, 5300, 4) : 0;
        const seas = 3200 * (continent * (1 - home) + (halfWidth < Infinity ? 0.55 : 0.28) + 0.3 * home) + 330 * ragged;
        if (halfWidth === Infinity) return seas;

        // A rounded square. Noise only ever cuts into it, so that the shore cannot reach the border.
        const u = (x * x) / (halfWidth * halfWidth);
        const v = (z * z) / (halfWidth * halfWidth);
        const outline = halfWidth * (1 - Math.sqrt(Math.sqrt(u * u + v * v))) - OPEN_SEA - 1;
        const gulfs =
            Math.max(0, halfWidth - 1600) *
            0.11 *
            (1 + 0.7 * noise(x, z, halfWidth * 0.7, 5) + 0.3 * noise(x, z, halfWidth * 0.23, 6));
        // Bays are shallower behind the home range, to leave it room.
        const sheltered = ease((x * headingX + z * headingZ + 300) / 1000) * home;
        const bays = (300 - 190 * sheltered) * (0.7 + ragged) * (0.7 + ragged);
        return Math.min(seas, outline - gulfs - bays);
    }

    /** A field of overlapping cones, one to a jittered cell, which breaks a crest into summits and saddles. */
    function peaksAt(x: number, z: number): number {
        const u = x / PEAK_SPACING;
        const v = z / PEAK_SPACING;
        let nearest = -1;
        for (let j = Math.floor(v) - 1; j <= Math.floor(v) + 1; j++) {
            for (let i = Math.floor(u) - 1; i <= Math.floor(u) + 1; i++) {
                const bits = hash(i | 0, j | 0, peakSeed);
                const du = i + 0.2 + (0.6 * (bits >>> 22)) / 1024 - u;
                const dv = j + 0.2 + (0.6 * ((bits >>> 12) & 1023)) / 1024 - v;
                nearest = smoothMax(nearest, -Math.sqrt(du * du + dv * dv), 0.15);
            }
        }
        return 0.75 + 1.3 * nearest;
    }

    /** Ranges and hills, as if there were no sea. Both die away at the origin, where cameras start. */
    function upliftAt(x: number, z: number, radius: number): number {
        const warpedX = x + 110 * noise(x, z, 1300, 7);
        const warpedZ = z + 110 * noise(x, z, 1300, 8);
        let range = 0;
        if (radius < 2400) {
            const ahead = warpedX * headingX + warpedZ * headingZ;
            const aside = warpedX * headingZ - warpedZ * headingX;
            const across = (ahead - HOME_CREST + (aside * aside) / 2700) / RANGE_REACH;
            const along = aside / 1900;
            // Spurs run out from the summits, and valleys from the saddles between them.
            const bay = aside / SPUR_SPACING + spurPhase + 0.22 * noise(x, z, 1500, 15);
            const toSpur = 2 * Math.abs(bay - Math.floor(bay + 0.5));
            const offCrest = Math.sqrt(across * across + 0.003);
            range = 1.08 - offCrest - along * along + (0.17 + 0.3 * Math.min(offCrest, 0.4)) * (0.45 - toSpur);
        }
        const wild = ease((radius - 1500) / 1400);
        // Crests follow the zero line of a noise, inside belts that a broader one picks.
        const belt = wild > 0 ? ease(0.9 * noise(x, z, 11000, 9) + 2.4 * mountains - 0.6) : 0;
        const line = belt > 0 ? noise(warpedX, warpedZ, 4300, 10) + 0.3 * noise(warpedX, warpedZ, 1900, 11) : 0;
        if (wild > 0) range = Math.max(range, wild * belt * (1.06 - 1.2 * Math.sqrt(line * line + 0.001)));
        const summits = noise(warpedX, warpedZ, 820, 12);
        const rise = range > 0 ? range * (0.8 + 0.04 * summits + 0.24 * peaksAt(warpedX, warpedZ)) : 0;
        const swell = saturate(0.42 + 0.5 * noise(warpedX, warpedZ, 1050, 13) + 0.17 * summits);
        // Away from the ranges, hill country gives way to open plains.
        const hilly = wild > 0 ? 1 - wild * ease(0.62 + 0.9 * noise(x, z, 5200, 16) - 1.5 * range) * 0.95 : 1;
        const hills = 0.3 * hilly * swell * swell * ease((radius - 120) / 650) * (1 - saturate(rise));
        // Slopes steepen towards the crest, as those cut by rivers do.
        return rise * (0.33 + 0.67 * rise) * ease(radius / 450) + hills;
    }

    function write(x: number, z: number, gain: number, out: Float64Array, offset: number): void {
        const radius = Math.sqrt(x * x + z * z);
        const inland = inlandAt(x, z, radius);
        const cliffs = ease(0.3 + 1.3 * noise(x, z, 1150, 14)) * ease((radius - 250) / 450);
        // The land sinks to nothing behind a beach, but is still high where it meets the sea in cliffs.
        const fromSea = Math.max(0, inland - 20 + 105 * cliffs);
        const coastal = (1 - smoothMax(0, 1 - fromSea / 440, 0.6)) * ease(fromSea / 110);
        out[offset] = coastal > 0 ? upliftAt(x, z, radius) * coastal * gain : 0;
        out[offset + 1] = inland;
        out[offset + 2] = cliffs;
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
