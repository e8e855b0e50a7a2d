// What water does to the ground and to every mesh in it. A pixel knows its own depth, so this needs no depth pass.
import type { SurfaceEffect } from "../../effects/surfaceEffect.js";
import { REFRACTIVE_INDEX, WATER_FIELD, WATER_OPTICS } from "./waterParts.js";

/** After snow and wetness have changed the surface, and before the haze, which must know how much of the way is through air. */
const ORDER = 50;
/** The share of the ground's half width over which a deep bed sinks out of sight at its edge. Shallows sink more abruptly. */
const EDGE_FADE = 0.4;
/** Metres from the eye at which caustics have faded out. */
export const CAUSTICS_RANGE = 38;

const CAUSTICS_PATTERN = `
    // Bright lines lie where either of two warped patterns of waves passes through zero.
    float terrainCausticsAt(vec2 place) {
        float time = $terrainWater[0].w;
        vec2 warped = 5.0 * place + 1.1 * sin(vec2(3.1, 3.7) * place.yx + vec2(1.3, -0.9) * place + time);
        vec4 waves = sin(warped.x * vec4(1.0, 0.31, 1.37, -0.83) + warped.y * vec4(0.23, -1.09, 0.91, 1.51) + time * vec4(1.0, 2.0, -1.0, 1.0));
        vec2 lines = max(1.0 - 1.1 * abs(waves.xz + waves.yw), vec2(0.0));
        return dot(lines * lines, lines);
    }`;

const LIGHT_CAUSTICS = `
    float nearness = max(1.0 - ${CAUSTICS_RANGE ** -2} * dot(surfaceFromEye, surfaceFromEye), 0.0);
    if (terrainDepth * nearness > 0.0) {
        float focus = nearness * nearness * max(surfaceNormal.y, 0.0) * min(1.5 * terrainDepth, 1.0) / (1.0 + 0.04 * terrainDepth * terrainDepth);
        surfaceSun *= 1.0 + 0.6 * focus * (terrainCausticsAt(surfacePosition.xz) - 0.25);
    }`;

const WET_SURFACE = `
#if !defined(TERRAIN_WATER_SURFACE) && !defined(TERRAIN_WATER_ABYSS)
#ifdef TERRAIN_INLAND_LEVEL
    float level = terrainWaterLevelAt(surfacePosition.xz);
    terrainMeasureFreshness(level);
#else
    float level = $terrainWater[0].x;
    terrainFreshness = 0.0;
#endif
    terrainDepth = level - surfacePosition.y;
    // Lakes and rivers have no surf, and wet a narrow band. Their beds are dark with silt.
    float wetHeight = mix(abs($terrainWater[2].w), 0.3, step($terrainWater[0].x + 0.1, level));
    float wetness = smoothstep(-1.2, -0.4, terrainDepth / wetHeight);
    float sunk = clamp(terrainDepth, 0.0, 1.0);
    surfaceAlbedo *= 1.0 - wetness * (0.17 - 0.1 * sunk + vec3(0.3, 0.24, 0.32) * (terrainFreshness * sunk));
    surfaceRoughness *= 1.0 - 0.6 * wetness * step(terrainDepth, 0.0);
#endif`;

// Seen from the air, a ray bends steeply down as it enters. The sun's light has come down through the water too.
const TINT_BY_DEPTH = `
    float range = length(surfaceFromEye);
    float directionY = surfaceFromEye.y / range;
    float isUnder = terrainStartsUnderWater(surfaceEye.y, directionY);
#if defined(TERRAIN_WATER_SURFACE)
    terrainKeepWayThroughAir(1.0 - isUnder);
#elif defined(TERRAIN_WATER_ABYSS)
    terrainMeasureFreshness(mix($terrainWater[0].x, $terrainWater[0].y - 1.0, isUnder));
    surfaceColor = terrainScatteredLight(0.0, isUnder, directionY);
    terrainKeepWayThroughAir((1.0 - isUnder) * terrainShareAbove($terrainWater[0].x));
#else
    // From beneath, what lies a little above the still level can be seen in the crests of the waves.
    if (terrainDepth + isUnder * (3.0 * abs($terrainWater[2].w) + 0.005 * range) > 0.0) {
        float depth = max(terrainDepth, 0.0);
        float slant = inversesqrt(1.0 - (1.0 - directionY * directionY) * ${1 / REFRACTIVE_INDEX ** 2});
        float metres = mix(depth + depth * slant, 0.6 * depth + 0.35 * range, isUnder);
        vec2 place = abs(terrainPlaceOnGround(surfacePosition.xz));
        float inside = clamp((1.0 - max(place.x, place.y)) / min(0.03 + 0.03 * depth, ${EDGE_FADE}), 0.0001, 1.0);
        metres /= max(inside * (2.0 - inside), step(0.0, $terrainWater[2].w));
        surfaceColor = terrainThroughWater(surfaceColor, metres, isUnder, directionY);
        terrainKeepWayThroughAir((1.0 - isUnder) * terrainShareAbove(surfacePosition.y + terrainDepth));
    }
#endif`;

const FUNCTIONS = `
    // Metres under the water. It is negative above it.
    float terrainDepth;

    // The share of the way from the eye to the surface that lies above a level.
    float terrainShareAbove(float level) {
        return clamp((surfaceEye.y - level) / max(-surfaceFromEye.y, 0.0001), 0.0, 1.0);
    }

    // Moves the surface to where the view ray enters the water, so that the haze counts only the air.
    void terrainKeepWayThroughAir(float share) {
        surfaceFromEye *= max(share, 0.000001);
        surfacePosition = surfaceEye + surfaceFromEye;
    }`;

type EffectCode = Omit<SurfaceEffect, "appliesTo" | "bind">;

/** The sea alone has one level, so this reads no texture. */
export const UNDER_WATER: EffectCode = {
    name: "TERRAIN_UNDER_WATER",
    order: ORDER,
    needs: [WATER_OPTICS],
    functions: FUNCTIONS,
    beforeLighting: WET_SURFACE,
    afterLighting: TINT_BY_DEPTH,
};

/** Makes `UNDER_WATER` read the level of lakes and rivers. A shader that has no room for the texture does without it. */
export const INLAND_LEVEL: EffectCode = { name: "TERRAIN_INLAND_LEVEL", order: ORDER - 1, needs: [WATER_FIELD], functions: "" };

/** It needs `UNDER_WATER` on the same mesh. */
export const CAUSTICS: EffectCode = {
    name: "TERRAIN_CAUSTICS",
    order: ORDER + 1,
    functions: CAUSTICS_PATTERN,
    beforeLighting: LIGHT_CAUSTICS,
};
