import { MAX_SOILS } from "../core/soil/soilPlan.js";

/**
 * Metres. Shaders see positions modulo this, which keeps them precise at any distance from the origin; so a whole number of
 * every tile must fit in it. Most round sizes do, and the rest are stretched by at most 1%.
 */
export const TILING_PERIOD = 2400;
const LARGEST_FITTED_TILE = TILING_PERIOD / 50;
/** The second tiling scale is this many times larger. No small multiple of it is whole, so the two seldom repeat together. */
const SECOND_SCALE = 5.3;

export const SOIL_TABLE_ROWS = 2 * MAX_SOILS;

export interface SoilTableEntry {
    tileSize: number;
    isTextured: boolean;
    /** Takes the second scale and the close detail. */
    isVaried: boolean;
    color: readonly number[];
    roughness: number;
}

/**
 * Writes a soil's two rows. First: repeats a metre; the same at the second scale, or 0; 1 if it needs the whole position; and
 * 1 if it has a texture. Second: mean albedo, and mean roughness.
 */
export function writeSoilRows(
    table: Float32Array,
    index: number,
    { tileSize, isTextured, isVaried, color, roughness }: SoilTableEntry,
): void {
    const isHuge = tileSize > LARGEST_FITTED_TILE;
    const repeats = (size: number): number => (isHuge ? 1 / size : Math.round(TILING_PERIOD / size) / TILING_PERIOD);
    const second = isVaried && !isHuge ? repeats(tileSize * SECOND_SCALE) : 0;
    table.set(
        [repeats(tileSize), second, Number(isHuge), Number(isTextured), ...color.map((byte) => byte / 255), roughness],
        8 * index,
    );
}
