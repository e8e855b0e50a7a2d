// The shader's side of the cache of near ground, and the layout that it shares with the code in nearCache/.
import { float, signed } from "../../babylon/shaderDialect.js";
import type { ShaderWriter } from "../../babylon/shaderWriter.js";

/** Texels along the side of a page, without its gutter. */
export const CACHE_PAGE_TEXELS = 128;
/** Each level's pages are twice as wide as those of the one below. */
export const CACHE_TOP_LEVEL = 12;
/** Metres along a page of the top level. A power of two lines the texels up with those of a soil whose tile is 1, 2 or 4 m. */
export const CACHE_TOP_METRES = 512;
/** A level is read alone while the ideal level is within this much of it. Between those ranges, two levels are mixed. */
export const CACHE_LEVEL_SLACK = 0.25;
/** Each level's part of the page table has this many entries along a side, and repeats over the ground. */
export const CACHE_TABLE_SIDE = 64;
/** An entry says which repeat its page lies in, modulo this prime, counting from 1. An empty entry holds 0. */
export const CACHE_REPEATS = 251;
/** Albedo and lean are divided by this when they are stored, since a tint or a second scale can take them past 1. */
export const CACHE_HEADROOM = 1.25;

const TOP = float(CACHE_TOP_LEVEL);
const TEXELS = float(CACHE_PAGE_TEXELS);
const SIDE = float(CACHE_TABLE_SIDE);
const REPEATS = float(CACHE_REPEATS);

// cacheLayout holds the size of a texel as a share of the textures' width and height, then the gutter's texels and the anisotropy.
const CACHE_READS = `
#if defined(ATLAS) && defined(TERRAIN_CACHE)
// Reads the blended soils into blendAlbedo and blendLean. Returns 1 if the cache has them, and 0 if not.
float cacheRead(vec2 place, vec2 anchor, vec2 dx, vec2 dy, vec3 facing) {
    float area = texelArea(dx, dy);
    float ideal = min(0.5 * log2(area) + ${float(CACHE_TOP_LEVEL - Math.log2(CACHE_TOP_METRES / CACHE_PAGE_TEXELS))}, ${TOP});
    float level = floor(ideal + ${CACHE_LEVEL_SLACK});
#ifdef TERRAIN_CACHE_ONLY
    level = max(level, 0.0);
#else
    // Pages hold only the projection from above.
    vec3 shares = projectionShares(facing);
    if (level < 0.0 || shares.x + shares.z > 0.0) {
        return 0.0;
    }
#endif
    float share = min((${1 - CACHE_LEVEL_SLACK} + level - ideal) / ${1 - 2 * CACHE_LEVEL_SLACK}, 1.0);
    // Rounding makes this exactly a power of two, which keeps the sums below exact far from the origin.
    float pagesPerMetre = floor(exp2(${TOP} - level) + 0.5) / ${float(CACHE_TOP_METRES)};
    vec2 side = mix(dx, dy, step(dot(dx, dx), dot(dy, dy)));
    float sideLength = max(length(side), 1e-10);
    float mostReads = min(floor(sideLength * inversesqrt(area) + 0.5), $cacheLayout.w);
    float left = 1.0;
    vec4 first = vec4(0.0);
    vec2 second = vec2(0.0);
    for (int done = 0; done <= ${CACHE_TOP_LEVEL}; done++) {
        vec2 whole = anchor * pagesPerMetre;
        vec2 at = place * pagesPerMetre + fract(whole);
        vec2 page = floor(whole) + floor(at);
        vec2 lap = floor(page / ${SIDE});
        vec4 entry = floor(texelFetch(cacheTable, ivec2(page - ${SIDE} * lap + vec2(0.0, ${SIDE} * level)), 0) * 255.0 + 0.5);
        vec2 mismatch = entry.zw - 1.0 - lap + ${REPEATS} * floor((lap + 0.5) / ${REPEATS});
        if (dot(mismatch, mismatch) < 0.5) {
            // The same anisotropic filter as the atlas has, kept within the gutter.
            float texels = sideLength * pagesPerMetre * ${TEXELS};
            float count = max(min(floor(texels + 0.5), mostReads), 1.0);
            vec2 stride = side * $cacheLayout.xy * (min(texels, 2.0 * $cacheLayout.z - 1.0) / (sideLength * count));
            vec2 spot = (entry.xy * (${TEXELS} + 2.0 * $cacheLayout.z) + $cacheLayout.z + fract(at) * ${TEXELS}) * $cacheLayout.xy;
            spot -= 0.5 * (count - 1.0) * stride;
            float weight = share / count;
            for (float reads = 1.0; reads <= $cacheLayout.w; reads += 1.0) {
                first += weight * textureLod(cacheAlbedoLean, spot, 0.0);
                second += weight * textureLod(cacheLeanRoughness, spot, 0.0).xy;
                spot += stride;
                if (reads >= count) {
                    break;
                }
            }
            left -= share;
        }
#ifndef TERRAIN_CACHE_ONLY
        else {
            break;
        }
#endif
        if (left <= 0.0 || level >= ${TOP}) {
            break;
        }
        share = left;
        level += 1.0;
        pagesPerMetre *= 0.5;
    }
    vec2 lean = ${signed("vec2(first.w, second.x)")} * ${CACHE_HEADROOM};
    blendAlbedo = vec4(first.rgb * ${CACHE_HEADROOM}, 0.0);
    blendLean = vec4(lean.x, 0.0, lean.y, second.y);
    return step(left, 0.0);
}
#endif`;

/** Declares `cacheRead`. It is given the derivatives, so it may be called in a branch. */
export function declareCacheReads(shader: ShaderWriter): void {
    shader.uniforms({ cacheLayout: "vec4" });
    shader.textures("defined(ATLAS) && defined(TERRAIN_CACHE)", "cacheTable", "cacheAlbedoLean", "cacheLeanRoughness");
    shader.functions("cacheRead", CACHE_READS);
}
