// A seed must give the same model on every machine, and engines round Math.sin and its kin differently. So the models use only
// operations that IEEE 754 defines exactly.

/** The sine of an angle that is given in whole turns, to within 0.001. */
export function sine(turns: number): number {
    const part = 2 * (turns - Math.round(turns));
    const parabola = 4 * part * (1 - Math.abs(part));
    return parabola * (0.775 + 0.225 * Math.abs(parabola));
}

export function cosine(turns: number): number {
    return sine(turns + 0.25);
}

export function lerp(from: number, to: number, share: number): number {
    return from + (to - from) * share;
}

/** The turn from one leaf or limb to the next that spreads any number of them evenly. */
export const GOLDEN_TURN = 0.381966;

/** Draws the next number of a repeatable stream, from `low` to `high`. */
export type Between = (low: number, high: number) => number;

export function betweenOf(random: () => number): Between {
    return (low, high) => lerp(low, high, random());
}
