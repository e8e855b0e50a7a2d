// Makes new images and sources from a stamp's decoded heights.
import { reverseRows } from "../../../../core/reverseRows.js";
import { HeightmapSource } from "../../../../sources/heightmapSource.js";
import type { StampImage } from "../../../editing/stampImage.js";

/** Multiplies an image's width, heights and depth by three factors. */
export function stretchImage({ lattice, heights }: StampImage, x: number, y: number, z: number): StampImage {
    const { originX, originZ, cellX, cellZ } = lattice;
    return {
        lattice: { ...lattice, originX: originX * x, originZ: originZ * z, cellX: cellX * x, cellZ: cellZ * z },
        heights: heights.map((height) => height * y),
    };
}

/** A source that decodes to this image again. */
export function createSourceFor(image: StampImage, isRightHanded: boolean): HeightmapSource {
    const { originX, originZ, lastColumn, lastRow } = image.lattice;
    const heights = isRightHanded ? image.heights : image.heights.slice();
    // In a left-handed scene, reading a heightmap turns its rows round.
    if (!isRightHanded) reverseRows(heights, lastRow + 1);
    const grid = { heights, columns: lastColumn + 1, rows: lastRow + 1 };
    return new HeightmapSource(grid, { width: -2 * originX, depth: -2 * originZ });
}
