// The shader code that the water's surface shares with everything under it.
import { float } from "../../../babylon/shaderDialect.js";
import type { ShaderPart } from "../../effects/shaderPart.js";
import { BOTTOMLESS, LEVEL_STEP, ROWS_PER_WINDOW } from "../field/bakeWindow.js";
import { WINDOW_REACH, WINDOW_SIZE } from "../field/fieldLayout.js";
import { FAR_FROM_SHORE } from "../field/shoreDistance.js";

export const REFRACTIVE_INDEX = 1.333;
/** Water is wholly fresh this many metres above the sea. It is then murkier, and its colours are multiplied by the tint. */
const FRESH_HEIGHT = 5;
const FRESH_TINT = "vec3(0.8, 0.33, 0.27)";

/**
 * The rows of `terrainWater`:
 * 0. The sea's level; the level at the eye, with its waves; the distance to the near plane; and the time.
 * 1. The shallows' colour under the scene's lights, in linear light; and 1 over the clarity.
 * 2. The same for the deep; and the height that waves wet the shore to, which is negated on this terrain's own chunks.
 * 3. and 4. Turn a world x and z into a place on the ground, from -1 to 1. Their w is the share of the shallows' colour
 *    that an eye under water sees ahead of it; and the count of the field's windows.
 */
export const WATER_ROWS = 5;

export const WATER_OPTICS: ShaderPart = {
    name: "TERRAIN_WATER_OPTICS",
    uniforms: { terrainWater: WATER_ROWS },
    functions: `
        // From 0 in the sea to 1 in a lake or a river.
        float terrainFreshness;

        // Water turns fresh by degrees as it rises above the sea, so that a river's mouth has no change of colour.
        void terrainMeasureFreshness(float level) {
            terrainFreshness = smoothstep(0.0, ${float(FRESH_HEIGHT)}, level - $terrainWater[0].x);
        }

        vec2 terrainPlaceOnGround(vec2 world) {
            return vec2(dot($terrainWater[3].xyz, vec3(world, 1.0)), dot($terrainWater[4].xyz, vec3(world, 1.0)));
        }

        // 1 if a view ray starts under water. It starts on the near plane, so a camera at the surface sees both sides at once.
        float terrainStartsUnderWater(float eyeHeight, float directionY) {
            return step(eyeHeight + directionY * $terrainWater[0].z, $terrainWater[0].y);
        }

        // The water's own colour. To an eye under water, it is brighter upwards and near the surface.
        vec3 terrainScatteredLight(float shallowness, float isUnder, float directionY) {
            vec3 tint = mix(vec3(1.0), ${FRESH_TINT}, terrainFreshness);
            return tint * mix($terrainWater[2].xyz, $terrainWater[1].xyz, mix(shallowness, $terrainWater[3].w * (1.0 + directionY), isUnder));
        }

        // The colour of something whose light has come through this many metres of water. Red is lost first.
        vec3 terrainThroughWater(vec3 color, float metres, float isUnder, float directionY) {
            vec4 rates = mix(vec4(-8.0, -2.2, -1.9, -1.3), vec4(-13.0, -7.0, -8.0, -2.0), terrainFreshness);
            vec4 left = exp2(rates * (metres * $terrainWater[1].w));
            return color * left.xyz + terrainScatteredLight(left.w, isUnder, directionY) * (1.0 - left.z);
        }`,
};

/**
 * The rows of `terrainWaterGrid`:
 * 0. The scale and offset from a place on the ground to the finest texels.
 * 1. The camera in those texels; the world height of the terrain's origin; and the finest window that is ready.
 */
export const FIELD_ROWS = 2;

/** `terrainWaterFieldAt` gives the depth, the distance to the shore and the level. `terrainQuickFieldAt` takes a place on the ground, and reads only one window. */
export const WATER_FIELD: ShaderPart = {
    name: "TERRAIN_WATER_FIELD",
    needs: [WATER_OPTICS],
    uniforms: { terrainWaterGrid: FIELD_ROWS },
    textures: ["terrainWaterMap"],
    functions: `
        vec3 terrainWaterWindow(vec2 texel, float index) {
            vec2 spot = texel * exp2(-index) * ${1 / WINDOW_SIZE};
            float row = index * ${float(ROWS_PER_WINDOW)} + fract(spot.y) * ${float(WINDOW_SIZE)} + 0.5;
            vec2 uv = vec2(spot.x + ${0.5 / WINDOW_SIZE}, row / (${float(ROWS_PER_WINDOW)} * $terrainWater[4].w));
            vec4 value = textureLod(terrainWaterMap, uv, 0.0);
            return vec3(value.xy, value.z * ${float(LEVEL_STEP)} + value.w + $terrainWaterGrid[1].z);
        }

        // Window n reaches as far as this is n.
        float terrainWaterReach(vec2 texel) {
            vec2 away = abs(texel - $terrainWaterGrid[1].xy);
            return log2(max(max(away.x, away.y), 1.0) * ${1 / WINDOW_REACH});
        }

        bool terrainHasWaterField(vec2 place) {
            return max(abs(place.x), abs(place.y)) <= 1.0 && $terrainWaterGrid[1].w < $terrainWater[4].w;
        }

        vec3 terrainQuickFieldAt(vec2 place) {
            vec2 texel = place * $terrainWaterGrid[0].xy + $terrainWaterGrid[0].zw;
            float index = min(max(ceil(terrainWaterReach(texel)), $terrainWaterGrid[1].w), $terrainWater[4].w - 1.0);
            vec3 result = vec3(${float(BOTTOMLESS)}, ${float(FAR_FROM_SHORE)}, $terrainWater[0].x);
            if (terrainHasWaterField(place)) {
                result = terrainWaterWindow(texel, index);
            }
            return result;
        }

        float terrainWaterLevelAt(vec2 world) {
            return max(terrainQuickFieldAt(terrainPlaceOnGround(world)).z, $terrainWater[0].x);
        }

        vec3 terrainWaterFieldAt(vec2 world) {
            vec2 place = terrainPlaceOnGround(world);
            vec3 result = vec3(${float(BOTTOMLESS)}, ${float(FAR_FROM_SHORE)}, $terrainWater[0].x);
            if (terrainHasWaterField(place)) {
                vec2 texel = place * $terrainWaterGrid[0].xy + $terrainWaterGrid[0].zw;
                float reach = terrainWaterReach(texel);
                float coarsest = $terrainWater[4].w - 1.0;
                float index = min(max(ceil(reach), $terrainWaterGrid[1].w), coarsest);
                result = terrainWaterWindow(texel, index);
#ifndef TERRAIN_WATER_LOW
                // Each window fades into the next towards its rim.
                float fade = 2.5 * (reach - index) + 1.0;
                if (fade > 0.0 && index < coarsest) {
                    result = mix(result, terrainWaterWindow(texel, index + 1.0), fade);
                }
#endif
            }
            return result;
        }

        // The distance to the shore in the coarsest window, which is negative on land.
        float terrainRoughShoreDistanceAt(vec2 world) {
            vec2 place = clamp(terrainPlaceOnGround(world), vec2(-1.0), vec2(1.0));
            return terrainWaterWindow(place * $terrainWaterGrid[0].xy + $terrainWaterGrid[0].zw, $terrainWater[4].w - 1.0).y;
        }

        // The field with the depth of the sea itself, where it holds that of a lake or a river above the sea.
        vec3 terrainSeaFieldAt(vec2 world) {
            vec3 field = terrainWaterFieldAt(world);
            return vec3(field.x + $terrainWater[0].x - field.z, field.yz);
        }`,
};

/**
 * Rows of `terrainWaterView`:
 * - `centre`: the middle of the sea's mesh, and the eye's height. Like all positions here, they follow a floating origin.
 * - `depth`: the far plane's depth; 1, or -1 if depth is reversed; the depth buffer's step a metre away; the waves' deviation.
 * - `wind`: its direction; the ripples' slope; and the amount of foam.
 * - `offsets`: the pattern's coordinates at the centre, two layers to a row.
 * - `foam`: the lace's coordinates at the centre; the amount of whitecaps; and how far the breakers have come, from 0 to 1.
 * - `light`: the light on level ground; and the time, in periods of the flow.
 * - `camera`: its x and z, from the centre; and the time, in periods of the streaks of rivers.
 */
export const VIEW_ROW = { centre: 0, depth: 1, wind: 2, offsets: 3, foam: 5, light: 6, camera: 7, count: 8 };

export const view = (row: number): string => `$terrainWaterView[${row}]`;

export const WATER_VIEW: ShaderPart = {
    name: "TERRAIN_WATER_VIEW",
    uniforms: { terrainWaterView: VIEW_ROW.count },
    functions: "",
};
