import type { ShaderWriter } from "../../babylon/shaderWriter.js";

/** Declares `terrainMapShare`: how much of the far colour is the colour map's. A block that sets `TERRAIN_COLOR_MAP` calls this. */
export function declareMapShare(shader: ShaderWriter): void {
    shader.functions("terrainMapShare", "#ifdef TERRAIN_COLOR_MAP\nfloat terrainMapShare;\n#endif");
}
