/** The layers of the grain texture. They tile, have a mean of 128, and stand in for detail that pages and soils are too coarse to hold. */
export const GRAIN_LAYER = {
    /** Detail at tens of metres: the x and y of the crags' normals, their brightness, and the mottling of plants. */
    far: 0,
    /** Detail at half a metre: a brightness in the red channel, which repeats twice along each side. */
    close: 1,
    count: 2,
} as const;
