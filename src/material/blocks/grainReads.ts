// The shader's side of the two grains, which are the layers of one texture.
import { float } from "../../babylon/shaderDialect.js";
import type { ShaderWriter } from "../../babylon/shaderWriter.js";
import { GRAIN_SIZE } from "../soilAtlas.js";

const CONDITION = "defined(ATLAS) || defined(TERRAIN_GRAIN)";

/** Declares `grainRead`. It is given the derivatives, so it may be called in a branch or a loop. */
export function declareGrainReads(shader: ShaderWriter): void {
    shader.textureArray(CONDITION, "terrainGrains");
    shader.functions(
        "grainRead",
        `#if ${CONDITION}
        vec4 grainRead(vec2 uv, vec2 dx, vec2 dy, int layer) {
            float level = 0.5 * log2(max(max(dot(dx, dx), dot(dy, dy)) * ${float(GRAIN_SIZE ** 2)}, 1.0));
            return textureLod(terrainGrains, ${shader.isWgsl ? "uv, layer" : "vec3(uv, layer)"}, level);
        }
        #endif`,
    );
}
