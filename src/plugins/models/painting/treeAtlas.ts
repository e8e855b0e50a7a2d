// The bark and the leaves of each species, in one texture.
import { sine } from "../arithmetic.js";
import { ATLAS_HEIGHT, ATLAS_WIDTH, BARK_STRIP, CELLS } from "../atlasLayout.js";
import type { TreeSpecies } from "../modelOptions.js";
import { createBirchBark, createFurrowedBark } from "./bark.js";
import { paintBough } from "./bough.js";
import type { Outline } from "./brush.js";
import { encodeTextures, type PaintedTextures } from "./mips.js";
import { Picture, TEXEL } from "./picture.js";
import { paintSurface, type Surface } from "./relief.js";
import { paintSpray, type SprayForm } from "./spray.js";

/** Widest near the tip, with round lobes. */
const OAK_LEAF: Outline = (share) => 2.6 * share * Math.sqrt(1 - share) * (0.58 + 0.42 * Math.abs(sine(2.3 * share)));
/** Widest near the base, and toothed. */
const BIRCH_LEAF: Outline = (share) => 2.6 * Math.sqrt(share) * (1 - share) * (0.93 + 0.07 * sine(7 * share));
const OVAL_LEAF: Outline = (share) => 2.3 * Math.sqrt(share * (1 - share)) * (1 - 0.3 * share);

const SPRAYS: Record<TreeSpecies, SprayForm> = {
    oak: {
        stemColor: 0x4a4032,
        stemWidth: 7,
        shoots: [
            { spacing: 52, length: 260 },
            { spacing: 48, length: 80 },
        ],
        forkAngle: 0.135,
        crookedness: 0.035,
        leaves: {
            colors: [0x486a2e, 0x6c8c3a],
            length: 54,
            width: 35,
            outline: OAK_LEAF,
            spacing: 22,
            angles: [0.08, 0.22],
            reach: 90,
            rosette: 4,
        },
    },
    birch: {
        stemColor: 0x45362e,
        stemWidth: 4,
        shoots: [
            { spacing: 44, length: 340 },
            { spacing: 56, length: 120 },
        ],
        forkAngle: 0.09,
        crookedness: 0.015,
        leaves: {
            colors: [0x5c8034, 0x86a244],
            length: 34,
            width: 29,
            outline: BIRCH_LEAF,
            spacing: 13,
            angles: [0.05, 0.24],
            reach: 260,
            rosette: 1,
        },
    },
    spruce: {
        stemColor: 0x4c3e2c,
        stemWidth: 6,
        shoots: [
            { spacing: 27, length: 290 },
            { spacing: 24, length: 66 },
        ],
        forkAngle: 0.125,
        crookedness: 0.01,
        leaves: {
            colors: [0x365436, 0x587a44],
            length: 12,
            width: 1.7,
            spacing: 1.3,
            angles: [0.04, 0.17],
            reach: 560,
            rosette: 5,
        },
    },
    pine: {
        stemColor: 0x5c4632,
        stemWidth: 8,
        shoots: [
            { spacing: 66, length: 250 },
            { spacing: 58, length: 100 },
        ],
        forkAngle: 0.115,
        crookedness: 0.022,
        leaves: {
            colors: [0x426444, 0x6a8a54],
            length: 46,
            width: 1.9,
            spacing: 1.25,
            angles: [0.03, 0.17],
            reach: 76,
            rosette: 22,
        },
    },
    bush: {
        stemColor: 0x54462f,
        stemWidth: 6,
        shoots: [
            { spacing: 62, length: 260 },
            { spacing: 70, length: 90 },
        ],
        forkAngle: 0.12,
        crookedness: 0.02,
        leaves: {
            colors: [0x4c7034, 0x769442],
            length: 58,
            width: 36,
            outline: OVAL_LEAF,
            spacing: 21,
            angles: [0.08, 0.2],
            reach: 220,
            rosette: 2,
        },
    },
};

const DEAD_TWIGS: SprayForm = {
    stemColor: 0x665c4e,
    stemWidth: 6,
    shoots: [
        { spacing: 38, length: 110 },
        { spacing: 24, length: 36 },
    ],
    forkAngle: 0.13,
    crookedness: 0.035,
};

const BARKS: Record<TreeSpecies, () => Surface> = {
    oak: () => createFurrowedBark({ plates: [15, 5], furrow: 0.5, depth: 5, colors: [0x3c3329, 0x7c7060] }),
    birch: createBirchBark,
    spruce: () => createFurrowedBark({ plates: [18, 28], furrow: 0.3, depth: 1.6, colors: [0x4c3e33, 0x786858] }),
    pine: () => createFurrowedBark({ plates: [10, 8], furrow: 0.3, depth: 3.5, colors: [0x40322a, 0x8a7260] }),
    bush: () => createFurrowedBark({ plates: [20, 8], furrow: 0.4, depth: 1, colors: [0x4c4234, 0x6c604c] }),
};

export function paintTree(species: TreeSpecies): PaintedTextures {
    const atlas = new Picture(ATLAS_WIDTH, ATLAS_HEIGHT);
    const spray = paintSpray(SPRAYS[species], CELLS.spray.size, 1);
    atlas.paste(toStrip(paintSurface(BARKS[species](), BARK_STRIP.period, ATLAS_HEIGHT)), 0, 0);
    atlas.paste(spray, CELLS.spray.left, CELLS.spray.top);
    atlas.paste(paintBough(spray, CELLS.bough.size), CELLS.bough.left, CELLS.bough.top);
    atlas.paste(paintSpray(DEAD_TWIGS, CELLS.bare.size, 2), CELLS.bare.left, CELLS.bare.top);
    return encodeTextures(atlas, Object.values(CELLS), 1);
}

/** Continues one repeat of bark on both sides, to fill the strip. */
function toStrip(bark: Picture): Picture {
    const strip = new Picture(BARK_STRIP.width, bark.height);
    const rowLength = bark.width * TEXEL.size;
    const margin = BARK_STRIP.left * TEXEL.size;
    for (let y = 0; y < bark.height; y++) {
        const row = bark.texels.subarray(y * rowLength, (y + 1) * rowLength);
        const start = y * strip.width * TEXEL.size;
        strip.texels.set(row.subarray(-margin), start);
        strip.texels.set(row, start + margin);
        strip.texels.set(row.subarray(0, margin), start + margin + rowLength);
    }
    return strip;
}
