import { TerrainError } from "../../terrainError.js";
import { DESIGN_SIZE } from "./field.js";

/** The size to paint at for a texture of `size`. Blades and grit need the design's resolution, so small ones are averaged down. */
export function paintingSize(size: number): number {
    if (!(size >= 32 && size <= 1024 && Number.isInteger(Math.log2(size)))) {
        throw new TerrainError(`The size of a built-in soil must be a power of two from 32 to 1024, but is ${size}.`);
    }
    return Math.max(size, DESIGN_SIZE);
}
