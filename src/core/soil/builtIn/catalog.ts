/**
 * The soils that need no download. `tileSize` is the width of one tile in metres. `color` is the mean albedo, averaged in
 * linear light and given as sRGB bytes: far ground shows it before any texture exists.
 */
export const BUILT_IN_SOILS = {
    grass: { tileSize: 2, color: [90, 111, 54] },
    "dry grass": { tileSize: 2, color: [137, 127, 84] },
    rock: { tileSize: 5, color: [120, 115, 107] },
    cliff: { tileSize: 10, color: [110, 104, 97] },
    sand: { tileSize: 2.5, color: [197, 181, 149] },
    dirt: { tileSize: 2, color: [109, 92, 72] },
    gravel: { tileSize: 2, color: [131, 126, 117] },
    snow: { tileSize: 6, color: [232, 236, 241] },
} as const;

export type BuiltInSoilName = keyof typeof BUILT_IN_SOILS;

/** Texels along the side of the largest soil that is painted. A larger one is enlarged from that. */
export const LARGEST_PAINTING = 1024;
