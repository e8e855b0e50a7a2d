import { TerrainError } from "../terrainError.js";

/** Where the tiles lie in an atlas. All lengths are texels of level 0. */
export interface AtlasLayout {
    tileSize: number;
    levels: number;
    columns: number;
    rows: number;
    /** The padding round each tile, which is one texel at the last mip level. A single column needs none at its sides. */
    gutterX: number;
    gutterY: number;
    width: number;
    height: number;
}

/**
 * Lays the tiles out in one column, so that the hardware wraps that axis. More columns are used only if one would be too tall for
 * the device.
 */
export function layOutAtlas(count: number, tileSize: number, mipLevels: number, maxTextureSize: number): AtlasLayout {
    const levels = Math.min(mipLevels, Math.log2(tileSize) - 1);
    const gutter = 2 ** (levels - 1);
    const pitch = tileSize + 2 * gutter;
    const columns = Math.ceil(count / Math.floor(maxTextureSize / pitch));
    const gutterX = columns > 1 ? gutter : 0;
    const width = columns * (tileSize + 2 * gutterX);
    if (width > maxTextureSize) {
        throw new TerrainError(
            `${count} soils of ${tileSize} texels do not fit this device's largest texture, ${maxTextureSize}: lower soilTextureSize.`,
        );
    }
    const rows = Math.ceil(count / columns);
    return { tileSize, levels, columns, rows, gutterX, gutterY: gutter, width, height: rows * pitch };
}
