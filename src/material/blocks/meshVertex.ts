// The shader's side of a mesh's vertex, whose layout `MESH_ATTRIBUTES` gives.
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { MESH_ATTRIBUTES, SKY_ATTRIBUTE } from "../../core/tree/chunkData.js";
import { signed } from "../../babylon/shaderDialect.js";
import type { ShaderWriter } from "../../babylon/shaderWriter.js";
import type { ChunkShading } from "../chunkShading.js";

/** Hands the far attributes to the fragment stage. `terrainSkyAt` is decoded first, since its bytes cannot be interpolated. */
export function declareFarAttributes(shader: ShaderWriter): void {
    shader.uniforms({ terrainPlainColor: "vec4" });
    shader.attributes("TERRAIN_MESH", MESH_ATTRIBUTES.far);
    const folded = signed(`${shader.attribute("TERRAIN_MESH", SKY_ATTRIBUTE)}.zw`);
    const up = `1.0 - dot(abs${folded}, vec2(1.0))`;
    const sky = `normalize(vec4(${folded} + sign${folded} * min(${up}, 0.0), ${up}, 0.0)).xzyw`;
    shader.centroidVarying("TERRAIN_MESH", "terrainSkyAt", sky);
}

export function declareNearAttributes(shader: ShaderWriter): void {
    shader.uniforms({ terrainPlainColor: "vec4" });
    shader.attributes("TERRAIN_SOIL_VERTICES", MESH_ATTRIBUTES.near);
}

/** Sets `terrainPlainColor`, whose alpha is 1 on a chunk that has one colour in place of its attributes, and otherwise 0. */
export function bindPlainColor(effect: Effect, { data: { attributes, plainColor } }: ChunkShading): void {
    if (plainColor) effect.setFloat4("terrainPlainColor", plainColor[0] / 255, plainColor[1] / 255, plainColor[2] / 255, 1);
    else if (attributes) effect.setFloat4("terrainPlainColor", 0, 0, 0, 0);
}
