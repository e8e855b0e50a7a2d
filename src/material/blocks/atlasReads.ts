// How a tile of the atlas is read, for each mip method. `texture()` compares its coordinates with those of the pixels beside it, and
// so is defined only where every pixel runs it. Soils are read in branches and loops, so each read here states its level or gradients.
import { float } from "../../babylon/shaderDialect.js";
import { LOOKUP_BYTES_PER_LEVEL } from "../soilAtlas.js";

export const ATLAS_READS = `
vec4 atlasAlbedo;
vec4 atlasNormal;

// The area of the texel that suits coordinates which change by dx and dy from pixel to pixel. An anisotropic filter can use a smaller one.
float texelArea(vec2 dx, vec2 dy) {
    float major = max(max(dot(dx, dx), dot(dy, dy)), 1e-20);
#if defined(ATLAS_MIP_BRANCH) || defined(ATLAS_MIP_GRADIENT)
    float area = dx.x * dy.y - dx.y * dy.x;
    major = max(area * area / major, major / ($atlasMips.y * $atlasMips.y));
#endif
    return major;
}

float atlasLevel(vec2 dx, vec2 dy) {
    return 0.5 * log2(texelArea(dx, dy) * $atlasGrid.w * $atlasGrid.w);
}

// The distance, in tiles, to the nearest seam along each axis.
vec2 atlasRoom(vec2 uv) {
    vec2 room = 0.5 - abs(fract(uv) - 0.5);
#ifndef ATLAS_COLUMNS
    room.x = 1e6;
#endif
    return room;
}

#ifdef ATLAS
// Inside a tile, the anisotropic filter of a GPU: the mean of reads along the pixel's longer side, one for each texel that it covers.
// Where that would cross a seam, or past the last mip, there is one read.
void atlasReadAlong(vec2 uv, vec2 dx, vec2 dy, float level, vec2 at) {
    vec2 side = mix(dx, dy, step(dot(dx, dx), dot(dy, dy)));
    vec2 spare = atlasRoom(uv) - 0.5 * abs(side);
    float lod = clamp(level, 0.0, $atlasMips.x);
    float count = 1.0;
    if (min(min(spare.x, spare.y), $atlasMips.x - level) > 0.0) {
        count = clamp(floor(length(side) * $atlasGrid.w * exp2(-lod) + 0.5), 1.0, $atlasMips.y);
    }
    vec2 stride = side * $atlasTile.xy / count;
    vec2 spot = at - 0.5 * (count - 1.0) * stride;
    vec4 albedo = vec4(0.0);
    vec4 normal = vec4(0.0);
    // The bound is a uniform, so that no compiler unrolls this inside the loops over soils.
    for (float done = 1.0; done <= $atlasMips.y; done += 1.0) {
        albedo += textureLod(atlasAlbedoHeight, spot, lod);
        normal += textureLod(atlasNormalRoughness, spot, lod);
        spot += stride;
        if (done >= count) {
            break;
        }
    }
    atlasAlbedo = albedo / count;
    atlasNormal = normal / count;
}

// The gradients are shortened to stay within the last level and, at a seam, within the gutter.
void atlasReadByGradients(vec2 uv, vec2 dx, vec2 dy, float level, vec2 at) {
    vec2 room = atlasRoom(uv);
    float gutter = exp2($atlasMips.x) / $atlasGrid.w;
    float reach = max(max(length(dx), length(dy)), 1e-10);
    float shrink = min(min(exp2($atlasMips.x - level), 1.0), max(min(room.x, room.y), gutter) / reach);
    atlasAlbedo = textureGrad(atlasAlbedoHeight, at, dx * $atlasTile.xy * shrink, dy * $atlasTile.xy * shrink);
    atlasNormal = textureGrad(atlasNormalRoughness, at, dx * $atlasTile.xy * shrink, dy * $atlasTile.xy * shrink);
}

void atlasReadLevel(float level, vec2 at) {
    atlasAlbedo = textureLod(atlasAlbedoHeight, at, min(level, $atlasMips.x));
    atlasNormal = textureLod(atlasNormalRoughness, at, min(level, $atlasMips.x));
}
#endif

// Reads a tile into atlasAlbedo and atlasNormal.
void atlasRead(vec2 uv, vec2 dx, vec2 dy, float level, float tile) {
#ifdef ATLAS
    vec2 at = atlasWrap(uv, tile);
#ifdef ATLAS_MIP_BRANCH
    atlasReadAlong(uv, dx, dy, level, at);
#endif
#ifdef ATLAS_MIP_GRADIENT
    atlasReadByGradients(uv, dx, dy, level, at);
#endif
#ifdef ATLAS_MIP_COMPUTED
#ifdef ATLAS_SHARPER
    atlasReadLevel(level - 0.6, at);
#else
    atlasReadLevel(level, at);
#endif
#endif
#ifdef ATLAS_MIP_LOOKUP
    atlasReadLevel(textureGrad(atlasLevelLookup, uv, dx, dy).x * ${float(255 / LOOKUP_BYTES_PER_LEVEL)}, at);
#endif
#else
    atlasAlbedo = vec4(0.5);
    atlasNormal = vec4(0.5);
#endif
}`;
