// The vertex stage's random numbers, and its reads of the ground from a tile.
import { float, signed } from "../../../babylon/shaderDialect.js";
import { grainSpotOf, MOTTLING } from "../../../material/blocks/grainSpot.js";
import type { ShaderPart } from "../../effects/shaderPart.js";
import { LAYER, LEAST_COVER, PATCH_CELLS, TILE_TEXELS } from "../baking/tileLayout.js";
import { HALF_DENSITY_AT, PATCH_PERIOD } from "./bladeLevels.js";
import { GRASS_INPUTS, grassRow } from "./grassUniforms.js";

/** Places are measured in patches. Each pattern has a whole number of cells in `PATCH_PERIOD`, so it has no seam there. */
export const BLADE_NOISE: ShaderPart = {
    name: "TERRAIN_BLADE_NOISE",
    functions: `
        // Four numbers from 0 to 1. It uses no sine, which GPUs compute differently.
        vec4 grassRandom(vec3 seed) {
            vec4 mixed = fract(seed.xyzx * vec4(0.1173, 0.0931, 0.1049, 0.0787) + seed.zzxy * vec4(0.0613, 0.0719, 0.0877, 0.1091));
            mixed += dot(mixed, mixed.wzxy + 29.71);
            return fract((mixed.xxyz + mixed.yzzw) * mixed.zywx);
        }

        vec4 grassRandomAt(vec2 cell, float perPatch) {
            float period = perPatch * ${float(PATCH_PERIOD)};
            return grassRandom(vec3(cell - period * floor((cell + 0.5) / period), 7.0 + 64.0 * perPatch));
        }

        // Four smooth noises from 0 to 1.
        vec4 grassNoise(vec2 spot, float perPatch) {
            vec2 cell = floor(spot * perPatch);
            vec2 share = smoothstep(vec2(0.0), vec2(1.0), spot * perPatch - cell);
            vec4 nearSide = mix(grassRandomAt(cell, perPatch), grassRandomAt(cell + vec2(1.0, 0.0), perPatch), share.x);
            vec4 farSide = mix(grassRandomAt(cell + vec2(0.0, 1.0), perPatch), grassRandomAt(cell + 1.0, perPatch), share.x);
            return mix(nearSide, farSide, share.y);
        }

        // What varies over the meadow: its height, its hue, its dryness and its flowers.
        vec4 grassMeadowAt(vec2 spot) {
            return 0.55 * grassNoise(spot, 0.5) + 0.45 * grassNoise(spot + 0.21, 2.0);
        }

        // The height of the meadow, as a share of its setting.
        float grassStatureOf(vec4 meadow) {
            return mix(0.5, 1.3, smoothstep(0.2, 0.8, meadow.x));
        }

        // The random numbers of the clump that grassFindClump found last.
        vec4 grassClump;

        // Returns the way from the middle of the nearest clump to the spot, in the clumps' spacing.
        vec2 grassFindClump(vec2 spot, float perPatch) {
            vec2 first = floor(spot * perPatch - 0.5);
            vec2 nearest = vec2(9.0);
            for (int corner = 0; corner < 4; corner++) {
                vec2 cell = first + vec2(float(corner & 1), float(corner / 2));
                vec4 random = grassRandomAt(cell, perPatch);
                vec2 away = spot * perPatch - cell - 0.05 - 0.9 * random.xy;
                if (dot(away, away) < dot(nearest, nearest)) {
                    nearest = away;
                    grassClump = vec4(random.zw, fract(random.xy * 31.0));
                }
            }
            return nearest;
        }`,
};

/** `corner` is the atlas's texel for a patch's first cell, and `spot` a place in the patch, from 0 to 1. */
export const BLADE_GROUND: ShaderPart = {
    name: "TERRAIN_BLADE_GROUND",
    needs: [GRASS_INPUTS],
    functions: `
        vec2 grassReadCorners(vec2 texel, int layer) {
            vec4 bytes = floor(255.0 * texelFetch(terrainGrassTiles, ivec2(texel) + ivec2(layer * ${TILE_TEXELS}, 0), 0) + 0.5);
            return 256.0 * bytes.xz + bytes.yw;
        }

        // The height as the tile stores it, on the same two triangles as the ground's. It is 0 where nothing grows.
        float grassReadHeight(vec2 corner, vec2 spot) {
            vec2 cell = min(floor(spot * ${float(PATCH_CELLS)}), vec2(${float(PATCH_CELLS - 1)}));
            vec2 share = spot * ${float(PATCH_CELLS)} - cell;
            vec2 nearSide = grassReadCorners(corner + cell, ${LAYER.nearCorners});
            vec2 farSide = grassReadCorners(corner + cell, ${LAYER.farCorners});
            if (share.x + share.y <= 1.0) {
                return nearSide.x + share.x * (nearSide.y - nearSide.x) + share.y * (farSide.x - nearSide.x);
            }
            return farSide.y + (1.0 - share.x) * (farSide.x - farSide.y) + (1.0 - share.y) * (nearSide.y - farSide.y);
        }

        vec4 grassReadLayer(vec2 corner, vec2 spot, int layer) {
            vec2 texel = corner + spot * ${float(PATCH_CELLS)} + vec2(float(layer * ${TILE_TEXELS}), 0.0);
            return textureLod(terrainGrassTiles, texel * ${grassRow("cell")}.zw, 0.0);
        }

        // From 0 to 1: how lush the grass is, given the share of the ground that its soils have. It ends at shore and snow.
        float grassCoverAt(vec3 foot, float share) {
            vec4 limits = ${grassRow("limits")};
            float height = dot(${grassRow("level")}, vec4(foot, 1.0));
            float clearOfSnow = 1.0 - smoothstep(0.1, 0.5, (height - limits.x) / limits.y);
            return smoothstep(${float(LEAST_COVER)}, 0.92, share) * smoothstep(0.05, 0.6, height - limits.z) * clearOfSnow;
        }

        // The mottling that the ground's shader adds: how it leans the normal along x and z, and what it multiplies the colour by.
        vec3 grassMottlingAt(vec3 foot, float grain, float openSky) {
            vec4 tiling = ${grassRow("grain")};
            vec3 place = foot + vec3(tiling.x, 0.0, tiling.y);
            vec4 bytes = grassReadGrain(${grainSpotOf("place")});
            vec4 texel = (${signed("bytes")} - vec4(0.0, 0.0, 0.0, tiling.w * (1.0 - openSky))) * tiling.z * max(-${signed("grain")}, 0.0);
            return vec3(${MOTTLING.lean} * texel.xy, 1.0 + ${MOTTLING.shade} * texel.w);
        }

        // One blade in this many is drawn at a distance.
        float grassThinningAt(float metres) {
            return 1.0 + metres * metres / ${float(HALF_DENSITY_AT ** 2)};
        }

        // The width of a pixel at a place.
        float grassPixelAt(vec3 place, mat4 toWorld, mat4 toClip) {
            return ${grassRow("eye")}.w * max((toClip * (toWorld * vec4(place, 1.0))).w, 0.05);
        }

        // An upward unit vector, from the two bytes that hold its x and z, stretched with the terrain.
        vec3 grassDirection(vec2 bytes) {
            vec2 lean = ${signed("bytes")};
            return normalize(vec3(lean.x, sqrt(max(1.0 - dot(lean, lean), 1e-4)), lean.y) / ${grassRow("scale")}.xyz);
        }`,
};
