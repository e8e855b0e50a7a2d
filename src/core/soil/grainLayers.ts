/** The layers of the grain texture. They tile, have a mean of 128, and stand in for detail that pages and soils are too coarse to hold. */
export const GRAIN_LAYER = {
    /** For tens of metres: the lean of crags along columns and rows, their shade, and the mottling of plants. */
    far: 0,
    /** For half a metre: a shade in red, which repeats twice along each side. */
    close: 1,
    count: 2,
} as const;
