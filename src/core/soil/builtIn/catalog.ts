/**
 * The soils that need no download. `tileSize` is the width of one tile in metres. `color` is the mean albedo, averaged in
 * linear light and given as sRGB bytes: far ground shows it before any texture exists.
 */
export const BUILT_IN_SOILS = {
    grass: { tileSize: 2, color: [88, 112, 50] },
    "dry grass": { tileSize: 2, color: [139, 129, 79] },
    rock: { tileSize: 5, color: [129, 124, 114] },
    cliff: { tileSize: 10, color: [124, 116, 105] },
    sand: { tileSize: 2.5, color: [198, 180, 143] },
    dirt: { tileSize: 2, color: [110, 90, 68] },
    gravel: { tileSize: 2, color: [131, 126, 117] },
    snow: { tileSize: 6, color: [232, 236, 241] },
} as const;

export type BuiltInSoilName = keyof typeof BUILT_IN_SOILS;
