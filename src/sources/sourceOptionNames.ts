// The options of the sources whose code loads on first use. Reading a save needs them before that.
import type { OffsetMap } from "../core/offsets/offsetMap.js";

export const TILES_OPTION_NAMES = ["vertexColors", "colorSoils"];
export const MESH_OPTION_NAMES = [...TILES_OPTION_NAMES, "tileMap", "occlusion"];

export function offsetOptionNames(map: OffsetMap): string[] {
    const { url, values } = Object(map) as { url?: unknown; values?: unknown };
    const ofImage = ["url", "range"];
    const ofValues = ["values", "columns", "rows"];
    if (typeof url === "string") return ofImage;
    return values ? ofValues : [...ofImage, ...ofValues];
}
