// What the workers and the shader agree on.

/** A vertex's fourth number has the block's id in its low byte. The high byte is `face * FACE_STEP + (light + 1) * LIGHT_STEP`. */
export const FACE_STEP = 40;
export const LIGHT_STEP = 8;

/** Rows of the palette, which has a column for each id. The first two come three times: for the top, the side and the bottom. */
export const PALETTE_ROW = {
    /** Far colour, and grain. */
    color: 0,
    /** Tint, in which 128 is 1, and the soil's index. */
    soil: 3,
    /** The top's far colour, and 255 if it hangs over the sides. */
    fringe: 6,
    count: 7,
} as const;
