// The bark and the leaves of each species, in one texture.
import { sine } from "../arithmetic.js";
import { ATLAS_HEIGHT, ATLAS_WIDTH, BARK_STRIP, BOUGH_CELLS, SPRAY_CELL } from "../atlasLayout.js";
import type { TreeSpecies } from "../modelOptions.js";
import { createBirchBark, createFurrowedBark } from "./bark.js";
import { paintBough } from "./bough.js";
import type { Outline } from "./brush.js";
import { encodeTextures, type MipChain, type PaintedTextures } from "./mips.js";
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
            { spacing: 46, length: 270 },
            { spacing: 50, length: 72 },
        ],
        forkAngle: 0.135,
        crookedness: 0.035,
        leaves: {
            colors: [0x506e34, 0x748e44],
            length: 48,
            width: 31,
            outline: OAK_LEAF,
            spacing: 30,
            angles: [0.08, 0.22],
            reach: 170,
            rosette: 4,
        },
    },
    birch: {
        stemColor: 0x45362e,
        stemWidth: 4,
        shoots: [
            { spacing: 52, length: 380 },
            { spacing: 84, length: 130 },
        ],
        forkAngle: 0.095,
        crookedness: 0.015,
        leaves: {
            colors: [0x62823c, 0x8ca450],
            length: 29,
            width: 25,
            outline: BIRCH_LEAF,
            spacing: 14,
            angles: [0.05, 0.24],
            reach: 330,
            rosette: 1,
        },
    },
    spruce: {
        stemColor: 0x4c3e2c,
        stemWidth: 6,
        shoots: [
            { spacing: 42, length: 300 },
            { spacing: 21, length: 58 },
        ],
        forkAngle: 0.115,
        crookedness: 0.01,
        leaves: {
            colors: [0x385032, 0x648046],
            length: 14,
            width: 1.7,
            spacing: 1,
            angles: [0.04, 0.17],
            reach: 560,
            rosette: 5,
        },
    },
    pine: {
        stemColor: 0x5c4632,
        stemWidth: 8,
        shoots: [
            { spacing: 50, length: 270 },
            { spacing: 60, length: 100 },
        ],
        forkAngle: 0.115,
        crookedness: 0.022,
        leaves: {
            colors: [0x446038, 0x6a824a],
            length: 50,
            width: 2.7,
            spacing: 3.2,
            angles: [0.04, 0.2],
            reach: 64,
            rosette: 13,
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
            colors: [0x526f38, 0x7a9448],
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

const BARKS: Record<TreeSpecies, () => Surface> = {
    oak: () => createFurrowedBark({ plates: [14, 6], furrow: 0.42, depth: 6, colors: [0x3c3329, 0x867a68] }),
    birch: createBirchBark,
    spruce: () => createFurrowedBark({ plates: [18, 28], furrow: 0.3, depth: 1.6, colors: [0x4c3e33, 0x786858] }),
    pine: () => createFurrowedBark({ plates: [10, 8], furrow: 0.3, depth: 3.5, colors: [0x463830, 0x847262] }),
    bush: () => createFurrowedBark({ plates: [20, 8], furrow: 0.4, depth: 1, colors: [0x4c4234, 0x6c604c] }),
};

export function paintTree(species: TreeSpecies): PaintedTextures {
    const atlas = new Picture(ATLAS_WIDTH, ATLAS_HEIGHT);
    const spray = paintSpray(SPRAYS[species], SPRAY_CELL.size);
    atlas.paste(toStrip(paintSurface(BARKS[species](), BARK_STRIP.period, ATLAS_HEIGHT)), 0, 0);
    atlas.paste(spray, SPRAY_CELL.left, SPRAY_CELL.top);
    BOUGH_CELLS.forEach(({ left, top, size }, index) => atlas.paste(paintBough(spray, size, index), left, top));
    const textures = encodeTextures(atlas, [SPRAY_CELL, ...BOUGH_CELLS], 1);
    softenStripEdges(textures.albedo);
    return textures;
}

/** The filter at a card's edge reads the strip beside its cell. Opaque bark there would draw a line along that edge. */
function softenStripEdges({ width, height, levels }: MipChain): void {
    for (let level = 0; BARK_STRIP.width >> level > 2; level++) {
        // At the finer levels these columns are only margin. At the others they are bark too, which must pass the alpha test.
        const alpha = BARK_STRIP.left >> level > 1 ? 0 : 180;
        for (let row = 0; row < height >> level; row++) {
            const first = row * (width >> level);
            levels[level][4 * first + 3] = alpha;
            levels[level][4 * (first + (BARK_STRIP.width >> level) - 1) + 3] = alpha;
        }
    }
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
