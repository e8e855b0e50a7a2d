import { randomOf, ridgedHeights } from "./ridged.js";

export type GridInput = { kind: "ridged" | "flat" | "noise" | "waves"; columns: number; rows: number; seed?: number };

const CELL = 3;

export function gridOf({ kind, columns, rows, seed }: GridInput): { heights: Float32Array; width: number } {
    const width = CELL * (columns - 1);
    if (kind === "ridged") return { heights: ridgedHeights(columns, width, seed!), width };
    const random = randomOf(7);
    const shapes = {
        flat: () => 10,
        noise: () => 30 * random(),
        waves: (_: unknown, at: number) =>
            60 * Math.sin((at % columns) / 70) + 4 * Math.sin((at % columns) / 5 + at / columns / 3),
    };
    return { heights: Float32Array.from({ length: columns * rows }, shapes[kind]), width };
}
