// What the surface of a lake or a river has that the sea's has not: white water, and a reflection of the land.
import { float } from "../../../babylon/shaderDialect.js";
import { PATTERN_SIZE } from "./ripplePattern.js";
import { view, VIEW_ROW } from "./waterParts.js";

/** Seconds after which the streaks repeat. Each of their layers moves by a whole number of repeats in that time. */
export const STREAK_PERIOD = 60;
/** Streaks are laid out in this many fixed directions, and the two nearest to the flow are blended. So no bend stretches them. */
const DIRECTIONS = 16;
/** Metres to a repeat along and across the flow, and the repeats that pass in one period. */
const STREAK_LAYERS = [
    { along: 37, across: 9, repeats: 4 },
    { along: 13, across: 3.1, repeats: 17 },
];
/** Metres to a repeat of the patches in which rapids break. */
const ROCKS_SIZE = 37;
/** The land's height is read this many times along a reflected ray, each time this much farther away. */
const HORIZON_STEPS = 16;
const HORIZON_GROWTH = 1.45;
const FIRST_STEP = 5;

const readStreaks = ({ along, across, repeats }: (typeof STREAK_LAYERS)[number]): string => {
    const spot = `place * vec2(${float(1 / along)}, ${float(1 / across)}) - vec2(${float(repeats)} * ${view(VIEW_ROW.camera)}.z, 0.0)`;
    return `(textureLod(terrainRipples, ${spot}, terrainPixelLog + ${float(Math.log2(PATTERN_SIZE / across) - 0.5)}) - 0.502)`;
};

const WHITE_WATER = `
    vec4 terrainStreaksTowards(vec3 world, float index) {
        float angle = index * ${(2 * Math.PI) / DIRECTIONS};
        // The height counts as distance downstream, so that the pattern is not stretched on a fall.
        vec2 place = terrainTurnBack(world.xz, vec2(cos(angle), sin(angle))) - vec2(0.6 * world.y, 0.0);
        vec4 broad = ${readStreaks(STREAK_LAYERS[0])};
        place += vec2(0.0, 0.5) * broad.w;
        return 0.65 * broad + 0.75 * ${readStreaks(STREAK_LAYERS[1])};
    }

    // Patches a few metres wide that do not move, from -0.5 to 0.5.
    float terrainRocksAt(vec2 world) {
        return textureLod(terrainRipples, world * ${1 / ROCKS_SIZE}, terrainPixelLog + ${Math.log2(PATTERN_SIZE / ROCKS_SIZE)}).w - 0.502;
    }

    // The pattern, drawn out along the flow and carried with it. Its values are from about -0.5 to 0.5.
    vec4 terrainStreaksAt(vec3 world, vec2 heading) {
        float turns = acos(clamp(heading.x, -1.0, 1.0)) * (2.0 * step(0.0, heading.y) - 1.0) * ${DIRECTIONS / (2 * Math.PI)};
        float index = floor(turns);
        vec2 weights = normalize(vec2(1.0 - turns + index, turns - index));
        return weights.x * terrainStreaksTowards(world, index) + weights.y * terrainStreaksTowards(world, index + 1.0);
    }`;

const LAND_REFLECTION = `
    // Walks the water's field along a reflected ray. Gives the tangent of the horizon's elevation, and the distance to it.
    vec2 terrainHorizonFrom(vec3 world, vec2 heading) {
        vec2 horizon = vec2(-1.0, 0.0);
        float metres = ${float(FIRST_STEP)};
        for (int count = 0; count < ${HORIZON_STEPS}; count++) {
            // Beyond the ground's edge it reads the edge, or the reflection would have a step.
            vec3 field = terrainQuickFieldAt(clamp(terrainPlaceOnGround(world.xz + metres * heading), vec2(-0.98), vec2(0.98)));
            float tangent = (field.z - field.x - world.y) / metres;
            horizon = vec2(max(horizon.x, tangent), mix(horizon.y, metres, smoothstep(-0.03, 0.03, tangent - horizon.x)));
            metres *= ${HORIZON_GROWTH};
        }
        return horizon;
    }

    // What a ray sees of the sky, or of the land in front of it. The land has one colour, which the sun and the haze vary.
    vec3 terrainLandOver(vec3 sky, vec3 world, vec3 ray, float blur) {
        float level = max(length(ray.xz), 0.001);
        vec2 heading = ray.xz / level;
        vec2 horizon = terrainHorizonFrom(world, heading);
        float share = smoothstep(-blur, blur, horizon.x - ray.y / level) * smoothstep(0.0, 0.02, horizon.x);
        float sunlit = 1.0 - 0.5 * dot(heading, terrainSkyToSun().xz);
        vec3 land = vec3(0.05, 0.072, 0.03) * ${view(VIEW_ROW.light)}.xyz * sunlit;
        return mix(sky, land, share * exp2(-0.0002 * horizon.y));
    }`;

export const INLAND_FUNCTIONS = `
#ifdef TERRAIN_WATER_INLAND
${WHITE_WATER}
#ifndef TERRAIN_WATER_LOW
${LAND_REFLECTION}
#endif
#endif`;
