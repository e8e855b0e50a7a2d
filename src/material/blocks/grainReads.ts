// The shader's side of the two grains, which are the layers of one texture.
import { float } from "../../babylon/shaderDialect.js";
import type { ShaderWriter } from "../../babylon/shaderWriter.js";
import { GRAIN_SIZE } from "../soilAtlas.js";

const CONDITION = "defined(ATLAS) || defined(TERRAIN_GRAIN)";

/** Declares `grainRead`, which is given the derivatives and so may be called in a branch, and `grainReadEverywhere`, which may not. */
export function declareGrainReads(shader: ShaderWriter): void {
    const coordinates = shader.isWgsl ? "uv, layer" : "vec3(uv, layer)";
    shader.textureArray(CONDITION, "terrainGrains");
    shader.functions(
        "grainRead",
        `#if ${CONDITION}
        // The far grain as projected from above, from -1 to 1. The surface block reads it, since it needs it before its page.
        vec4 grainAbove;
        vec4 grainRead(vec2 uv, vec2 dx, vec2 dy, int layer) {
            float level = 0.5 * log2(max(max(dot(dx, dx), dot(dy, dy)) * ${float(GRAIN_SIZE ** 2)}, 1.0));
            return textureLod(terrainGrains, ${coordinates}, level);
        }
        vec4 grainReadEverywhere(vec2 uv, int layer) {
            return texture(terrainGrains, ${coordinates});
        }
        #endif`,
    );
}
