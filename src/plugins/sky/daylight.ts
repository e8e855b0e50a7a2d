// The colours of the sky and of its light, for each height of the sun. They are chosen by eye, for a picture with no tone mapping.
import { Color3 } from "@babylonjs/core/Maths/math.color.js";

/** The sine of the sun's elevation in each column below: night, twilight, afterglow, sunset, evening, afternoon and noon. */
const ELEVATIONS = [-0.3, -0.15, -0.05, 0.03, 0.14, 0.34, 0.7];

/** Each row has seven columns for a clear sky, and then the colour of an overcast noon. All are in gamma space. */
const TABLE = {
    zenith: "#070e22 #0d1a3c #1f386c #35588f #3a69a8 #3a6fba #376dbd #9aa2ac",
    /** About ten degrees above the horizon, opposite the sun and under it. */
    lowAway: "#0f1b36 #1c2a50 #6c6896 #bfa4b4 #a3b8d2 #8fb7e0 #88b3e0 #adb4bc",
    lowNear: "#0f1b36 #34487a #bca49c #f2d8ae #dcd6c6 #a9cbec #94bde6 #b4bac0",
    horizonAway: "#1a2946 #242f52 #4c567e #8f92b0 #bfc2d0 #bdd2e8 #bcd4ec #b4bac1",
    horizonNear: "#1a2946 #7c5658 #f5824a #ffa050 #ffd29a #e2e4e4 #c8dcee #babfc4",
    /** The bright air round the sun. */
    glow: "#000000 #100604 #8a4a18 #ffb858 #ffd490 #dce4dc #c0dce8 #383838",
    sunlight: "#000000 #000000 #ff6a28 #ff944a #ffbf7e #ffe5bf #fff6e6 #f4f6fa",
    /** What the sky sheds on level ground. */
    skylight: "#344164 #434c70 #727290 #908ca2 #808294 #626b7e #53627b #969aa2",
    cloudLit: "#4c5876 #524a68 #ff9670 #ffbe7c #ffe4bc #fff8ee #ffffff #d4d7db",
    cloudShade: "#141d34 #1c2442 #4e4c70 #77748f #8c92aa #9caac0 #a2b1c8 #9298a2",
};

export type Daylight = Record<keyof typeof TABLE, Color3>;

const NAMES = Object.keys(TABLE) as (keyof Daylight)[];
const COLUMNS = NAMES.map((name) => TABLE[name].split(" ").map((hex) => Color3.FromHexString(hex)));
const OVERCAST_COLUMN = ELEVATIONS.length;
/** How bright an overcast sky is in each column, and its tint. */
const OVERCAST_LIGHT = "#171c2a #262c40 #555a70 #8c8a96 #c4c2c4 #eeeeee #ffffff"
    .split(" ")
    .map((hex) => Color3.FromHexString(hex));

const overcastLight = new Color3();
const overcastColor = new Color3();

export function createDaylight(): Daylight {
    return Object.fromEntries(NAMES.map((name) => [name, new Color3()])) as Daylight;
}

/** `elevation` is the sine of the sun's angle above the horizon, and `overcast` runs from 0 to 1. */
export function computeDaylight(elevation: number, overcast: number, result: Daylight): void {
    let upper = 1;
    while (upper < ELEVATIONS.length - 1 && ELEVATIONS[upper] < elevation) upper++;
    const lower = upper - 1;
    const unclamped = (elevation - ELEVATIONS[lower]) / (ELEVATIONS[upper] - ELEVATIONS[lower]);
    const share = Math.min(Math.max(unclamped, 0), 1);
    Color3.LerpToRef(OVERCAST_LIGHT[lower], OVERCAST_LIGHT[upper], share, overcastLight);
    for (let row = 0; row < NAMES.length; row++) {
        const columns = COLUMNS[row];
        const color = result[NAMES[row]];
        Color3.LerpToRef(columns[lower], columns[upper], share, color);
        columns[OVERCAST_COLUMN].multiplyToRef(overcastLight, overcastColor);
        Color3.LerpToRef(color, overcastColor, overcast, color);
    }
}

/** How much of the stars and the moonlight shows, from 0 just after sunset to 1 at night. */
export function nightShareOf(elevation: number): number {
    return Math.min(Math.max((-0.04 - elevation) / 0.2, 0), 1);
}
