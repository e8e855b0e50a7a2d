// The colours of the sky and of its light, for each height of the sun. They are chosen by eye, for a picture with no tone mapping.
import { Color3 } from "@babylonjs/core/Maths/math.color.js";

/** The sine of the sun's elevation in each column below: night, twilight, afterglow, sunset, evening, afternoon and noon. */
const ELEVATIONS = [-0.3, -0.15, -0.05, 0.03, 0.14, 0.34, 0.7];

/** Each row has seven columns for a clear sky, and then the colour of an overcast noon. All are in gamma space. */
const TABLE = {
    zenith: "#050a19 #0b1634 #1d3263 #2f5089 #3566ab #336dc0 #2f6ac2 #9aa2ac",
    /** About ten degrees above the horizon, opposite the sun and under it. */
    lowAway: "#0c152b #1a2548 #6a6190 #b99cb0 #9fb5d2 #8ab6e4 #82b2e6 #adb4bc",
    lowNear: "#0c152b #2c3a66 #b08c94 #f0c39a #dcd2c2 #a9cbec #90bcea #b4bac0",
    horizonAway: "#16223c #222c4c #4c5278 #8f8ca8 #c3c2cc #bdd2e8 #bcd4ec #b4bac1",
    horizonNear: "#16223c #6b4a58 #f0703a #ff9440 #ffd29a #e2e4e4 #c8dcee #babfc4",
    /** The bright air round the sun. */
    glow: "#000000 #100604 #8a3410 #ff8a30 #ffc070 #e8d4b0 #c8c4b8 #383838",
    sunlight: "#000000 #000000 #ff5a20 #ff8a42 #ffc386 #ffecd0 #fff7e8 #f4f6fa",
    /** What the sky sheds on level ground. */
    skylight: "#1b2540 #283150 #4c5070 #5e6280 #58647e #4e5d76 #4c5b74 #94989f",
    cloudLit: "#39445e #463e5c #ff8468 #ffb070 #ffe2b8 #fff8ee #ffffff #d4d7db",
    cloudShade: "#0e1528 #181e3a #4c4264 #756a88 #8a8ea8 #9aa8c0 #a0b0c8 #9298a2",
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
