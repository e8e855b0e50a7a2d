// The pattern of the clouds: a sum of sine waves, in which the longer waves bend the shorter ones. Surfaces compute it for their
// cloud shadows, which costs them no texture. The dome reads the same pattern from a texture that `cloudFieldAt` fills.
import { float } from "../../babylon/shaderDialect.js";

/** Four waves of about one length. `x` and `z` count their crests across a tile, and are whole so that the tile repeats. */
interface Octave {
    x: number[];
    z: number[];
    amplitude: number;
}

/** The amplitudes give the field a standard deviation of 1. */
const OCTAVES: Octave[] = [
    { x: [1, 3, -2, 4], z: [2, -1, 3, 1], amplitude: 0.33 },
    { x: [7, -3, 4, 8], z: [1, 6, 7, -5], amplitude: 0.43 },
    { x: [13, -4, 15, 7], z: [5, 14, -8, 16], amplitude: 0.38 },
    { x: [27, -17, 30, 5], z: [13, 26, -11, 33], amplitude: 0.24 },
];
/** Radians by which a wave is shifted at the crest of one in the octave before. */
const BEND = 1.4;
const TURN = 2 * Math.PI;

const waves = new Float64Array(4);

/** How cloudy a place is, from about -3 to 3. The place is in tiles. */
export function cloudFieldAt(x: number, z: number): number {
    waves.fill(1);
    let field = 0;
    for (const octave of OCTAVES) {
        for (let wave = 0; wave < 4; wave++) {
            waves[wave] = Math.sin(TURN * (octave.x[wave] * x + octave.z[wave] * z) + BEND * waves[wave]);
            field += octave.amplitude * waves[wave];
        }
    }
    return field;
}

/** The value that the field exceeds over a given share of the sky. The logistic curve stands in for the normal distribution. */
export function thresholdOf(cover: number): number {
    const share = 0.0002 + 0.9996 * cover;
    return Math.log((1 - share) / share) / 1.7;
}

const vec4 = (counts: number[]): string => `vec4(${counts.map(float).join(", ")})`;
const octaveCode = ({ x, z, amplitude }: Octave): string => `
    waves = sin(${vec4(x)} * angle.x + ${vec4(z)} * angle.y + ${BEND} * waves);
    sum += ${amplitude} * waves;`;

/** `cloudFieldAt`, as a shader's function. */
export const CLOUD_FIELD_CODE = `
float terrainCloudField(vec2 place) {
    vec2 angle = ${TURN} * fract(place);
    vec4 waves = vec4(1.0);
    vec4 sum = vec4(0.0);
    ${OCTAVES.map(octaveCode).join("")}
    return dot(sum, vec4(1.0));
}`;
