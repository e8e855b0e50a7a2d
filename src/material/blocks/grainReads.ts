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
        // The far grain from above, at five times its size. The surface block reads it, on a heightfield alone.
        vec4 broadGrain;
        vec4 grainRead(vec2 uv, vec2 dx, vec2 dy, int layer) {
            float level = 0.5 * log2(max(max(dot(dx, dx), dot(dy, dy)) * ${float(GRAIN_SIZE ** 2)}, 1.0));
            return textureLod(terrainGrains, ${coordinates}, level);
        }
        vec4 grainReadEverywhere(vec2 uv, int layer) {
            return texture(terrainGrains, ${coordinates});
        }
        // Where a place lies in the far grain. The tile is 96 m, and long zigzags shift it so that its repeats form no rows.
        // All three lengths divide the tiling period.
        vec3 grainSpot(vec3 place) {
            vec2 zigzags = abs(fract(place.zx / vec2(600.0, 480.0)) - 0.5);
            return place / 96.0 + vec3(zigzags.x, 0.0, zigzags.y) * 1.7;
        }
        #endif`,
    );
}
