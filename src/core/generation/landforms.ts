// The broad shapes that every version of the landscape is laid out from, by domain-warped simplex noise.
// Lengths are layout units, which are metres at the default feature size.
import { createNoise2D, type NoiseFunction2D } from "simplex-noise";
import { ease, hash, smoothMax } from "./arithmetic.js";
import type { FieldFunction } from "./splineField.js";
import type { World } from "./world.js";

/** Distance between summits. */
const PEAK_SPACING = 600;

/** One world's noise, seas and ranges. The home range is the mountains that every world has in view of its origin. */
export class Landforms {
    /** The direction from the origin to the home range. */
    public readonly headingX: number;
    public readonly headingZ: number;
    /** From 0 to 1: where along the home range its spurs start. */
    public readonly spurPhase: number;
    private readonly _simplex: NoiseFunction2D;
    private readonly _peakSeed: number;
    private readonly _shiftX: number;
    private readonly _shiftZ: number;

    public constructor(
        random: () => number,
        private readonly _world: World,
    ) {
        this._simplex = createNoise2D(random);
        this._peakSeed = Math.floor(random() * 0x20000000);
        // Simplex noise is zero at its origin, whatever the seed.
        this._shiftX = random() * 256;
        this._shiftZ = random() * 256;
        // The home range lies ahead of a camera that looks along +Z, towards a corner, where an island has most room.
        this.headingX = (random() < 0.5 ? -1 : 1) * (0.45 + 0.25 * random());
        this.spurPhase = random();
        this.headingZ = Math.sqrt(1 - this.headingX * this.headingX);
    }

    /** From -1 to 1. Each `layer` is a noise of its own. */
    public noise(x: number, z: number, wavelength: number, layer: number): number {
        return this._simplex(x / wavelength + this._shiftX + layer * 17.31, z / wavelength + this._shiftZ - layer * 29.77);
    }

    /** From -1 to 1: the capes and bays of a shore. */
    public raggedAt(x: number, z: number): number {
        return 0.58 * this.noise(x, z, 1350, 0) + 0.29 * this.noise(x, z, 560, 1) + 0.13 * this.noise(x, z, 250, 2);
    }

    /** The rough distance inland from seas and lakes, which keep away from where `home` is 1. It is negative at sea. */
    public inlandAt(x: number, z: number, home: number, ragged: number): number {
        const continent = home < 1 ? 0.75 * this.noise(x, z, 19000, 3) + 0.25 * this.noise(x, z, 5300, 4) : 0;
        return 3200 * (continent * (1 - home) + (this._world.halfWidth < Infinity ? 0.55 : 0.28) + 0.3 * home) + 330 * ragged;
    }

    /** How far gulfs cut into the outline of a large island. */
    public gulfsAt(x: number, z: number): number {
        const { halfWidth } = this._world;
        const depth = Math.max(0, halfWidth - 1600) * 0.11;
        return depth * (1 + 0.7 * this.noise(x, z, halfWidth * 0.7, 5) + 0.3 * this.noise(x, z, halfWidth * 0.23, 6));
    }

    /** A field of overlapping cones, one to a jittered cell, which breaks a crest into summits and saddles. */
    public peaksAt(x: number, z: number): number {
        const u = x / PEAK_SPACING;
        const v = z / PEAK_SPACING;
        let nearest = -1;
        for (let j = Math.floor(v) - 1; j <= Math.floor(v) + 1; j++) {
            for (let i = Math.floor(u) - 1; i <= Math.floor(u) + 1; i++) {
                const bits = hash(i | 0, j | 0, this._peakSeed);
                const du = i + 0.2 + (0.6 * (bits >>> 22)) / 1024 - u;
                const dv = j + 0.2 + (0.6 * ((bits >>> 12) & 1023)) / 1024 - v;
                nearest = smoothMax(nearest, -Math.sqrt(du * du + dv * dv), 0.15);
            }
        }
        return 0.75 + 1.3 * nearest;
    }

    /** The ranges beyond the home range: about 1 on a crest, and 0 or less off it. `wild` fades them in. */
    public farRangesAt(x: number, z: number, warpedX: number, warpedZ: number, wild: number): number {
        // Crests follow the zero line of a noise, inside belts that a broader one picks.
        const belt = ease(0.9 * this.noise(x, z, 11000, 9) + 2.4 * this._world.mountains - 0.6);
        const line = belt > 0 ? this.noise(warpedX, warpedZ, 4300, 10) + 0.3 * this.noise(warpedX, warpedZ, 1900, 11) : 0;
        return wild * belt * (1.06 - 1.2 * Math.sqrt(line * line + 0.001));
    }

    /** From 1 down to nearly 0: away from the ranges, hill country gives way to open plains. */
    public hillinessAt(x: number, z: number, range: number, wild: number): number {
        return wild > 0 ? 1 - wild * ease(0.62 + 0.9 * this.noise(x, z, 5200, 16) - 1.5 * range) * 0.95 : 1;
    }
}

/**
 * Scales a layout's first channel, the uplift, so that the home range's summit has 1. Every seed then has peaks of the height
 * asked for.
 */
export function withUnitSummit(layout: FieldFunction): FieldFunction {
    const probe = new Float64Array(3);
    let summit = 0;
    for (let z = -400; z <= 1400; z += 60) {
        for (let x = -1400; x <= 1400; x += 60) {
            layout(x, z, probe, 0);
            summit = Math.max(summit, probe[0]);
        }
    }
    const gain = 1 / summit;
    return (x, z, out, offset) => {
        layout(x, z, out, offset);
        out[offset] *= gain;
    };
}
