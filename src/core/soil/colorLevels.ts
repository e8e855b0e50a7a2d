import { reverseRows } from "../reverseRows.js";
import type { RgbaImage } from "./soilImages.js";

/**
 * A colour map and its mips, each half as large as the one before, rounded up. Colours are multiplied by alpha, so that what lies
 * under a transparent pixel never shows. The image is changed in place, and is the first level.
 */
export function buildColorLevels(image: RgbaImage, strength: number, isTopDown: boolean): RgbaImage[] {
    if (isTopDown) reverseRows(image.data, image.rows);
    premultiply(image.data, strength);
    const levels = [image];
    for (let level = image; level.columns > 1 || level.rows > 1; levels.push(level)) level = halved(level);
    return levels;
}

function premultiply(data: Uint8Array, strength: number): void {
    for (let at = 0; at < data.length; at += 4) {
        const alpha = data[at + 3] * strength;
        if (alpha === 255) continue;
        for (let channel = 0; channel < 3; channel++) data[at + channel] = (data[at + channel] * alpha) / 255 + 0.5;
        data[at + 3] = alpha + 0.5;
    }
}

function halved(finer: RgbaImage): RgbaImage {
    const columns = (finer.columns + 1) >> 1;
    const rows = (finer.rows + 1) >> 1;
    const data = new Uint8Array(4 * columns * rows);
    for (let row = 0; row < rows; row++) halveRow(finer, row, data.subarray(4 * row * columns, 4 * (row + 1) * columns));
    return { data, columns, rows };
}

function halveRow({ data, columns, rows }: RgbaImage, row: number, result: Uint8Array): void {
    const below = 2 * row + 1 < rows ? 4 * columns : 0;
    for (let column = 0, to = 0; column < columns; column += 2) {
        const right = column + 1 < columns ? 4 : 0;
        // Halves are rounded up and down by turns, so that the mean does not drift.
        const rounding = 1 + (((column >> 1) + row) & 1);
        for (let at = 4 * (2 * row * columns + column), end = at + 4; at < end; at++)
            result[to++] = (data[at] + data[at + right] + data[at + below] + data[at + below + right] + rounding) >> 2;
    }
}
