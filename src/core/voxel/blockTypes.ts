import { checkOptionNames } from "../optionNames.js";
import { describe } from "../settings.js";
import { indexOfSoil } from "../soil/rules.js";
import type { SoilLook } from "../soil/soilPlan.js";
import { TerrainError } from "../terrainError.js";
import type { Page } from "../tree/chunkData.js";
import { UNEDITED } from "./blockEdits.js";
import { PALETTE_ROW } from "./blockFormat.js";

/** A kind of block. Its id is its place in the list, counted from 1; 0 is air. */
export interface BlockType {
    name?: string;
    /** The soil of each face that has none of its own. */
    soil?: string;
    /** Where the side and bottom are alike, the top's soil also hangs over the upper edge of the sides, as turf does. */
    top?: string;
    side?: string;
    bottom?: string;
    /** Multiplies its soils; each part is from 0 to 2. */
    tint?: { r: number; g: number; b: number };
}

/** The blocks of the built-in world. */
export const DEFAULT_BLOCKS: readonly Readonly<BlockType>[] = Object.freeze(
    [
        { name: "stone", soil: "rock", tint: { r: 1.08, g: 1.1, b: 1.13 } },
        { name: "dirt", soil: "dirt", tint: { r: 1.15, g: 1.15, b: 1.08 } },
        { name: "grass", soil: "dirt", top: "grass", tint: { r: 1.2, g: 1.18, b: 1.05 } },
        { name: "sand", soil: "sand" },
        { name: "snow", soil: "snow", tint: { r: 0.87, g: 0.88, b: 0.9 } },
        { name: "gravel", soil: "gravel" },
        { name: "wood", soil: "cliff", tint: { r: 0.74, g: 0.62, b: 0.48 } },
        { name: "leaves", soil: "grass", tint: { r: 0.8, g: 0.95, b: 0.68 } },
        { name: "needles", soil: "grass", tint: { r: 0.62, g: 0.8, b: 0.88 } },
        { name: "brick", soil: "gravel", tint: { r: 1.3, g: 0.7, b: 0.55 } },
    ].map((type) => Object.freeze(type)),
);

/** A checked type: the soils of its top, side and bottom, and its tint. */
export interface PlainBlock {
    name?: string;
    soils: number[];
    tint: number[];
}

/** With soils of the user's own, a built-in block whose soil is missing takes the first. */
export function checkBlocks(types: readonly BlockType[], soilNames: readonly string[]): PlainBlock[] {
    if (!Array.isArray(types) || types.length === 0 || types.length >= UNEDITED) {
        throw new TerrainError(`blocks must be an array of 1 to ${UNEDITED - 1} block types.`);
    }
    return types.map((type: BlockType, index) => {
        const title = `Block ${index + 1}${type?.name ? ` (${describe(type.name)})` : ""}`;
        checkOptionNames(title, type, ["name", "soil", "top", "side", "bottom", "tint"]);
        const { soil, side = soil, top = soil ?? side, bottom = soil ?? side, tint = { r: 1, g: 1, b: 1 } } = type;
        if (side === undefined) throw new TerrainError(`${title} needs a soil, or a top, side and bottom.`);
        const parts = [tint?.r, tint?.g, tint?.b];
        if (!parts.every((part) => part >= 0 && part <= 2))
            throw new TerrainError(`${title}: tint must be a Color3 with parts from 0 to 2.`);
        const isLenient = DEFAULT_BLOCKS.includes(type);
        const soils = [top, side, bottom].map((name) =>
            isLenient && !soilNames.includes(name!) ? 0 : indexOfSoil(name, soilNames, title),
        );
        return { name: type.name, soils, tint: parts };
    });
}

export function unknownBlock(id: unknown, count: number, place = ""): TerrainError {
    return new TerrainError(
        `The block id ${describe(id)}${place} is unknown: ids are whole numbers from 0, for air, to ${count}.`,
    );
}

export function bakePalette(blocks: PlainBlock[], looks: SoilLook[]): Page<"blocks"> {
    const columns = blocks.length + 1;
    const pixels = new Uint8ClampedArray(4 * columns * PALETTE_ROW.count);
    blocks.forEach(({ soils, tint }, index) => {
        const put = (row: number, texel: number[]): void => pixels.set(texel, 4 * (row * columns + index + 1));
        const colors = soils.map((soil) =>
            looks[soil].color.map((byte, channel) => byte * (looks[soil].isFalseColor ? 1 : tint[channel])),
        );
        soils.forEach((soil, part) => {
            // Crags would blur the blocks' edges, so all soils take only the mottling.
            put(PALETTE_ROW.color + part, [...colors[part], 128 - 90 * looks[soil].variation]);
            put(PALETTE_ROW.soil + part, [...tint.map((share) => 128 * share), soil]);
        });
        put(PALETTE_ROW.fringe, [...colors[0], soils[0] !== soils[1] && soils[1] === soils[2] ? 255 : 0]);
    });
    const blocksImage = { pixels: new Uint8Array(pixels.buffer), columns, rows: PALETTE_ROW.count, isData: true };
    return { x: 0, z: 0, width: 1, depth: 1, images: { blocks: blocksImage } };
}
