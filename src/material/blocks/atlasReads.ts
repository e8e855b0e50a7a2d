// How a tile of the atlas is read, for each mip method. `texture()` compares its coordinates with those of the pixels beside it, so
// it is defined only where every pixel runs it. `atlasReadUniformly` is therefore called before any branch, and `atlasRead`, which may
// be called anywhere, states its own derivatives or level.
import { float } from "../shaderDialect.js";
import { LOOKUP_BYTES_PER_LEVEL } from "../soilAtlas.js";

/** A step of this many atlases between two pixels takes the hardware to a mip in which a tile is one texel, even at an anisotropy of 16. */
const PROBE_STEP = 32;

export const ATLAS_READS = `
vec4 atlasAlbedo;
vec4 atlasNormal;

// The level for coordinates that change by dx and dy from pixel to pixel. An explicit level is never anisotropic.
float atlasLevel(vec2 dx, vec2 dy) {
    float major = max(max(dot(dx, dx), dot(dy, dy)), 1e-20);
#if defined(ATLAS_MIP_BRANCH) || defined(ATLAS_MIP_GRADIENT)
    float area = dx.x * dy.y - dx.y * dy.x;
    major = max(area * area / major, major / ($atlasMips.y * $atlasMips.y));
#endif
    return 0.5 * log2(major * $atlasGrid.w * $atlasGrid.w);
}

// The distance, in tiles, to the nearest seam along each axis.
vec2 atlasRoom(vec2 uv) {
    vec2 room = 0.5 - abs(fract(uv) - 0.5);
#ifndef ATLAS_COLUMNS
    room.x = 1e6;
#endif
    return room;
}

// Whether the hardware's own filter stays within the tile and its mips.
bool atlasCanFilter(vec2 uv, vec2 dx, vec2 dy, float level) {
    vec2 spare = atlasRoom(uv) - 1.25 * (abs(dx) + abs(dy));
    return min(min(spare.x, spare.y), $atlasMips.x - 0.2 - level) > 0.0;
}

#ifdef ATLAS
void atlasReadLevel(vec2 at, float level) {
    atlasAlbedo = textureLod(atlasAlbedoHeight, at, min(level, $atlasMips.x));
    atlasNormal = textureLod(atlasNormalRoughness, at, min(level, $atlasMips.x));
}
#endif

#if defined(ATLAS) && defined(ATLAS_MIP_BRANCH)
// Coordinates that change a little, and as much across as down: the cheapest to read, as they need no anisotropic filter.
vec2 atlasIdleSpot() {
    return gl_FragCoord.xy * $atlasTile.xy * 0.001;
}

// Whether the pixels that the hardware compares to choose a mip all read alike. key holds whole numbers that say what a pixel reads.
bool atlasIsSteady(vec2 key, vec2 uv, vec2 dx, vec2 dy) {
    // Derivatives may compare other pixels than a texture read does, so the hardware itself is asked. If it sees a step in the key,
    // it reads one of the smallest mips, which hold an impossible normal.
    vec4 probe = texture(atlasNormalRoughness, key * ${float(PROBE_STEP)} + 8.0 * atlasIdleSpot());
    // It may leave one pixel of four out of its comparison, so each must also have the derivatives of the others.
    bool isSmooth = hasDerivatives(uv, dx, dy);
    return isSmooth && probe.x + probe.y > 0.1;
}

// The branch method, for a caller that is in no branch. The hardware reads in any case. Where it was wrong, and the result is
// needed, an explicit level takes its place. With inReach at 0, the hardware is spared all but the cheapest read.
void atlasReadUniformly(vec2 uv, vec2 dx, vec2 dy, float level, float tile, float inReach, bool isSteady, bool isNeeded) {
    vec2 at = atlasWrap(uv, tile);
    vec2 spot = at * inReach + atlasIdleSpot() * (1.0 - inReach);
    atlasAlbedo = texture(atlasAlbedoHeight, spot);
    atlasNormal = texture(atlasNormalRoughness, spot);
    bool canFilter = atlasCanFilter(uv, dx, dy, level);
    if (isNeeded && !(isSteady && canFilter)) {
        atlasReadLevel(at, level);
    }
}
#endif

// Reads a tile into atlasAlbedo and atlasNormal.
void atlasRead(vec2 uv, vec2 dx, vec2 dy, float level, float tile) {
#ifdef ATLAS
    vec2 at = atlasWrap(uv, tile);
    vec2 toAtlas = $atlasTile.xy;
    float lod = level;
    bool isFiltered = false;
#ifdef ATLAS_MIP_BRANCH
    isFiltered = atlasCanFilter(uv, dx, dy, level);
#endif
#ifdef ATLAS_MIP_GRADIENT
    // The derivatives are shortened to stay within the last level and, at a seam, within the gutter.
    vec2 room = atlasRoom(uv);
    float gutter = exp2($atlasMips.x) / $atlasGrid.w;
    float reach = max(max(length(dx), length(dy)), 1e-10);
    toAtlas *= min(min(exp2($atlasMips.x - level), 1.0), max(min(room.x, room.y), gutter) / reach);
    isFiltered = true;
#endif
#ifdef ATLAS_MIP_LOOKUP
    lod = textureGrad(atlasLevelLookup, uv, dx, dy).x * ${float(255 / LOOKUP_BYTES_PER_LEVEL)};
#endif
    if (isFiltered) {
        atlasAlbedo = textureGrad(atlasAlbedoHeight, at, dx * toAtlas, dy * toAtlas);
        atlasNormal = textureGrad(atlasNormalRoughness, at, dx * toAtlas, dy * toAtlas);
    } else {
        atlasReadLevel(at, lod);
    }
#else
    atlasAlbedo = vec4(0.5);
    atlasNormal = vec4(0.5);
#endif
}

// The same, for a caller that is in no branch.
void atlasReadOnce(vec2 uv, float level, float tile) {
    vec2 dx = dFdx(uv);
    vec2 dy = dFdy(uv);
#if defined(ATLAS) && defined(ATLAS_MIP_BRANCH)
    atlasReadUniformly(uv, dx, dy, level, tile, 1.0, atlasIsSteady(vec2(tile), uv, dx, dy), true);
#else
    atlasRead(uv, dx, dy, level, tile);
#endif
}`;
