// Where the bark and the twigs lie in a species' texture. All lengths are in texels.

export const ATLAS_WIDTH = 1024;
export const ATLAS_HEIGHT = 512;

/** The bark is a strip at the left. It repeats every `period` columns, so that a filter finds more of it on both sides. */
export const BARK_STRIP = { width: 256, left: 16, period: 224 };

/** A square of the texture. Its twig grows along the diagonal, from the corner at `left` and `top`. */
export interface Cell {
    left: number;
    top: number;
    size: number;
}

/** A spray of twigs with their leaves. */
export const SPRAY_CELL: Cell = { left: 256, top: 0, size: 512 };

/** Several sprays on one branch, for the far level. */
export const BOUGH_CELLS: Cell[] = [
    { left: 768, top: 0, size: 256 },
    { left: 768, top: 256, size: 256 },
];
