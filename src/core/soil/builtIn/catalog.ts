/**
 * The soils that need no download. `tileSize` is the width of one tile in metres. `color` is the mean albedo, averaged in
 * linear light and given as sRGB bytes: far ground shows it before any texture exists.
 */
export const BUILT_IN_SOILS = {
    grass: { tileSize: 2, color: [90, 111, 54] },
    "dry grass": { tileSize: 2, color: [133, 128, 80] },
    rock: { tileSize: 5, color: [122, 116, 108] },
    cliff: { tileSize: 10, color: [108, 101, 94] },
    sand: { tileSize: 2.5, color: [197, 181, 149] },
    dirt: { tileSize: 2, color: [109, 92, 72] },
    gravel: { tileSize: 2, color: [146, 139, 127] },
    snow: { tileSize: 6, color: [228, 232, 238] },
} as const;

export type BuiltInSoilName = keyof typeof BUILT_IN_SOILS;

/** Texels along the side of the largest soil that is painted. A larger one is enlarged from that. */
export const LARGEST_PAINTING = 1024;
