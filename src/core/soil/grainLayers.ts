/** The layers of the grain texture. They tile, have a mean of 128, and stand in for detail that pages and soils are too coarse to hold. */
export const GRAIN_LAYER = {
    /** Detail at tens of metres: the x and y of the crags' normals, their brightness, and the mottling of plants. */
    far: 0,
    /**
     * Red is detail at half a metre: a brightness, which repeats twice along each side. Green and blue are the strata of rock, with
     * height along the rows: their brightness, and how far their faces lean upwards.
     */
    close: 1,
    count: 2,
} as const;
