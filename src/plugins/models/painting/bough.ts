// The far level's twigs: several copies of the near level's spray, so that both have the same colour and the same size of leaf.
import { cosine, sine } from "../arithmetic.js";
import { Picture, TEXEL } from "./picture.js";

/**
 * Two arrangements. A copy has its base, as a share of the bough's length; its angle to the bough, in turns; and its own length, as a
 * share too.
 */
const ARRANGEMENTS = [
    [
        { along: 0.03, angle: 0, length: 0.5 },
        { along: 0.16, angle: 0.085, length: 0.47 },
        { along: 0.2, angle: -0.1, length: 0.45 },
        { along: 0.38, angle: 0.15, length: 0.42 },
        { along: 0.42, angle: -0.09, length: 0.42 },
        { along: 0.48, angle: 0.02, length: 0.48 },
    ],
    [
        { along: 0.05, angle: -0.04, length: 0.48 },
        { along: 0.12, angle: 0.08, length: 0.42 },
        { along: 0.28, angle: -0.12, length: 0.46 },
        { along: 0.32, angle: 0.09, length: 0.48 },
        { along: 0.52, angle: 0.07, length: 0.36 },
        { along: 0.46, angle: -0.025, length: 0.48 },
    ],
];

export function paintBough(spray: Picture, size: number, arrangement: number): Picture {
    const bough = new Picture(size, size);
    let small = spray;
    while (small.width > size / 2) small = small.halve();
    for (const { along, angle, length } of ARRANGEMENTS[arrangement]) {
        const scale = small.width / (length * size);
        const cos = scale * cosine(angle);
        const sin = scale * sine(angle);
        for (let y = 0; y < size; y++) {
            for (let x = 0; x < size; x++) {
                const fromBaseX = x - along * size;
                const fromBaseY = y - along * size;
                copyTexel(small, fromBaseX * cos + fromBaseY * sin, fromBaseY * cos - fromBaseX * sin, bough, y * size + x);
            }
        }
    }
    return bough;
}

/** Lays the texel at a place in `source`, if that is inside it, over the texel `index` of `target`. */
function copyTexel(source: Picture, x: number, y: number, target: Picture, index: number): void {
    if (x < 0 || y < 0 || x >= source.width || y >= source.height) return;
    const from = ((y | 0) * source.width + (x | 0)) * TEXEL.size;
    const to = index * TEXEL.size;
    const uncovered = 1 - source.texels[from + TEXEL.cover];
    for (let part = 0; part < TEXEL.size; part++)
        target.texels[to + part] = source.texels[from + part] + target.texels[to + part] * uncovered;
}
