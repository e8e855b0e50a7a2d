// The shader's side of the two grains, which are the layers of one texture.
import type { ShaderWriter } from "../shaderWriter.js";
import { declareDerivativeCheck } from "./derivatives.js";

const CONDITION = "defined(ATLAS) || defined(TERRAIN_GRAIN)";

/** Declares `grainRead`, which may be called anywhere, and `grainReadUniformly`, which is faster and must be called in no branch. */
export function declareGrainReads(shader: ShaderWriter): void {
    const at = shader.isWgsl ? "uv, layer" : "vec3(uv, layer)";
    shader.textureArray(CONDITION, "terrainGrains");
    declareDerivativeCheck(shader);
    shader.functions(
        "grainRead",
        `#if ${CONDITION}
        vec4 grainRead(vec2 uv, vec2 dx, vec2 dy, int layer) {
            return textureGrad(terrainGrains, ${at}, dx, dy);
        }
        vec4 grainReadUniformly(vec2 uv, vec2 dx, vec2 dy, int layer) {
            vec4 texel = texture(terrainGrains, ${at});
            if (!hasDerivatives(uv, dx, dy)) {
                texel = grainRead(uv, dx, dy, layer);
            }
            return texel;
        }
        #endif`,
    );
}
