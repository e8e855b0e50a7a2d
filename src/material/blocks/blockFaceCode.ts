// The shader's side of a block's vertex and of the palette.
import { BLOCK_ATTRIBUTE } from "../../core/tree/chunkData.js";
import { FACE_STEP, LIGHT_STEP, PALETTE_ROW } from "../../core/voxel/blockFormat.js";
import { float } from "../../babylon/shaderDialect.js";
import type { ShaderWriter } from "../../babylon/shaderWriter.js";

const BLOCK_FACE = `
#ifdef TERRAIN_BLOCKS
vec3 blockFacing;
// The id; and 0 on the top, 1 on a side, 2 on the bottom.
ivec2 blockPart;
float blockOcclusion;
// How much of the top's soil shows here; and what to multiply the colour by.
float blockFringe;
float blockShade;

vec4 blockTexel(int row) {
    return texelFetch(terrainPalette, ivec2(blockPart.x, row), 0);
}

// cell is the position in blocks. Unlike it, blockPlaceAt never lies beyond the face's edges.
void readBlockFace(vec3 cell, float cellSize) {
    float face = floor(blockLookAt.y + 0.5);
    float axis = floor(0.5 * face);
    float light = clamp((blockLookAt.z - face * ${float(FACE_STEP)}) / ${float(3 * LIGHT_STEP)} - 0.3333, 0.0, 1.0);
    blockFacing = (2.0 * face - 4.0 * axis - 1.0) * max(1.0 - abs(vec3(0.0, 1.0, 2.0) - axis), vec3(0.0));
    blockPart = ivec2(int(blockLookAt.x + 0.5), int(1.5 - blockFacing.y));
    vec3 inside = blockPlaceAt.xyz * $terrainRanges.w - 0.5 * blockFacing;
    // Where blocks are small on screen, the sides of their steps would stripe a slope, so they are lit and coloured more as its top is.
    float metresPerPixel = min(length(dFdx(cell)), length(dFdy(cell))) * cellSize;
    float far = smoothstep(0.015, 0.14, metresPerPixel);
    float side = 1.0 - abs(blockFacing.y);
    light = mix(light, 1.0, 0.8 * smoothstep(0.05, 0.25, metresPerPixel));
    blockOcclusion = mix(0.4, 1.0, light);
    blockFacing = normalize(blockFacing + vec3(0.0, side * (0.15 + 0.6 * far), 0.0));
    float blur = 0.06 + abs(dFdx(cell.y)) + abs(dFdy(cell.y));
    float edge = 0.62 - far;
    blockFringe = smoothstep(edge - blur, edge + blur, fract(inside.y)) * blockTexel(${PALETTE_ROW.fringe}).a * side;
    // Each block has a shade of its own, and its corners are dark in the sun too, which keeps a slope of them readable.
    float dice = fract(43.7 * fract(dot(floor(inside), vec3(0.7548, 0.5698, 0.3183))) * fract(dot(floor(inside), vec3(0.137, 0.291, 0.619))));
    // Beds of rock give a cliff lines where its single blocks are too small to.
    float bed = side * (1.0 - blockFringe) * (fract(17.3 * fract(0.618 * floor(inside.y)) * fract(0.271 * floor(inside.y))) - 0.6);
    blockShade = (0.965 + 0.07 * dice + 0.22 * far * bed) * mix(1.0, 0.68 + 0.32 * light, $terrainRanges.z);
}
#endif`;

/** Declares all that reads a block's face, and returns the call that does it. */
export function writeBlockFace(shader: ShaderWriter, position: string): string {
    shader.uniforms({ terrainRanges: "vec4", terrainSpan: "vec3" });
    const bytes = `(255.0 * ${shader.attribute("TERRAIN_BLOCKS", BLOCK_ATTRIBUTE)})`;
    // The id, the face, and the byte that holds face and light. The face is decoded for each vertex, so no change of light can alter it.
    const look = `vec4(${bytes}.z, floor(${bytes}.w / ${float(FACE_STEP)}), ${bytes}.w, 0.0)`;
    shader.centroidVarying("TERRAIN_BLOCKS", "blockLookAt", look);
    shader.centroidVarying("TERRAIN_BLOCKS", "blockPlaceAt", `vec4(${shader.vertexInput("position")}, 0.0)`);
    shader.textures("defined(TERRAIN_BLOCKS)", "terrainPalette");
    shader.functions("readBlockFace", BLOCK_FACE);
    return `readBlockFace(${position} * $terrainRanges.w, $terrainSpan.x / $terrainRanges.w);`;
}
