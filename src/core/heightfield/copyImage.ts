import type { PageImage } from "../tree/chunkData.js";

/** Copies an image into a larger one that has as many bytes a texel. */
export function copyImage(part: PageImage, whole: PageImage, column: number, row: number): void {
    const rowBytes = part.pixels.length / part.rows;
    const texelBytes = rowBytes / part.columns;
    for (let line = 0; line < part.rows; line++) {
        const pixels = part.pixels.subarray(line * rowBytes, (line + 1) * rowBytes);
        whole.pixels.set(pixels, ((row + line) * whole.columns + column) * texelBytes);
    }
}
