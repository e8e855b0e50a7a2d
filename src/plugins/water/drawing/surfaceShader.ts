// The water's surface: one blended layer of reflection, glint and foam. The colour of the depths is drawn by what lies under it.
import { float } from "../../../babylon/shaderDialect.js";
import type { ShaderPart } from "../../effects/shaderPart.js";
import { SKY_COLOR } from "../../sky/skyColor.js";
import { SLOPE_RANGE } from "./ripplePattern.js";
import { REFRACTIVE_INDEX, WATER_FIELD } from "./waterParts.js";

/** The pattern's reads, from the finest: metres to a repeat, the angle to the wind in radians, and metres a second. */
export const RIPPLE_LAYERS = [
    { size: 3.3, angle: 0.5, speed: 0.35 },
    { size: 19, angle: -0.3, speed: 1.1 },
    { size: 117, angle: 0.15, speed: 2.8 },
    { size: 4300, angle: -0.6, speed: 1.5 },
];
/** Metres to a repeat of the foam's lace. */
export const FOAM_SIZE = 6;
/** Seconds for which a flow carries ripples along before they start again. */
const FLOW_PERIOD = 1.5;
/** Metres between breakers. */
const BREAKER_SPACING = 11;

/**
 * Rows of `terrainWaterView`:
 * - `centre`: the middle of the sea's mesh, and the eye's height. Like all positions here, they follow a floating origin.
 * - `depth`: the far plane's depth; 1, or -1 if depth is reversed; the depth buffer's step a metre away; the waves' deviation.
 * - `wind`: its direction; the ripples' slope; and the amount of foam.
 * - `offsets`: the pattern's coordinates at the centre, two layers to a row.
 * - `foam`: the lace's coordinates at the centre; the amount of whitecaps; and how far the breakers have come, from 0 to 1.
 * - `light`: the light on level ground; and the time, in periods of the flow.
 * - `camera`: its x and z, from the centre.
 */
export const VIEW_ROW = { centre: 0, depth: 1, wind: 2, offsets: 3, foam: 5, light: 6, camera: 7, count: 8 };
export const FLOW_RATE = 1 / FLOW_PERIOD;

export const view = (row: number): string => `$terrainWaterView[${row}]`;

export const WATER_VIEW: ShaderPart = { name: "TERRAIN_WATER_VIEW", uniforms: { terrainWaterView: VIEW_ROW.count }, functions: "" };

/** The coordinates of one layer, for a place that is measured along and across the wind. */
function layerSpot(layer: number, place: string): string {
    const { size, angle } = RIPPLE_LAYERS[layer];
    const cosine = float(Math.cos(angle) / size);
    const sine = float(Math.sin(angle) / size);
    const offset = `${view(VIEW_ROW.offsets + (layer >> 1))}.${layer % 2 ? "zw" : "xy"}`;
    return `(terrainTurnBack(${place}, vec2(${cosine}, ${sine})) + ${offset})`;
}

const RIPPLES = `
    vec2 terrainTurnBack(vec2 place, vec2 direction) {
        return vec2(dot(place, direction), place.y * direction.x - place.x * direction.y);
    }

    // The slope of the two finest layers. It is 0.5 at the limit of a texel's range. The third number is fine lace.
    vec3 terrainFineRipples(vec2 place) {
        vec3 fine = (texture(terrainRipples, ${layerSpot(1, "place")}).xyz - 0.502) * vec3(1.0, 1.0, 0.3);
#ifndef TERRAIN_WATER_LOW
        fine += (texture(terrainRipples, ${layerSpot(0, "place + 0.15 * fine.xy")}).xyz - 0.502) * vec3(0.9, 0.9, 0.45);
#endif
        return fine;
    }

    // Gives the slope along and across the wind, the gusts, and the lace of foam. Each layer bends the next, which hides its repeat.
    vec4 terrainRipplesAt(vec2 offset, vec2 flow) {
        vec2 wind = ${view(VIEW_ROW.wind)}.xy;
        vec2 place = terrainTurnBack(offset, wind);
        vec4 broad = texture(terrainRipples, ${layerSpot(3, "place")}) - 0.502;
        vec4 coarse = texture(terrainRipples, ${layerSpot(2, "place + vec2(100.0, 55.0) * broad.w")}) - 0.502;
        place += vec2(1.5, 2.2) * coarse.w;
        vec2 laceSpot = offset * ${1 / FOAM_SIZE} + ${view(VIEW_ROW.foam)}.xy + 0.1 * coarse.xy + 6.0 * broad.w;
#ifdef TERRAIN_WATER_INLAND
        // Two copies drift with the flow, half a period apart. Each starts again while the other shows.
        vec2 ages = fract(${view(VIEW_ROW.light)}.w + vec2(0.0, 0.5));
        float second = abs(2.0 * ages.x - 1.0);
        vec2 weights = normalize(vec2(1.0 - second, second));
        vec2 travel = (ages - 0.5) * ${float(FLOW_PERIOD)};
        vec2 drift = terrainTurnBack(flow, wind);
        vec3 fine = weights.x * terrainFineRipples(place - drift * travel.x) + weights.y * terrainFineRipples(place - drift * travel.y + 7.0);
        vec2 slope = fine.xy + 0.3 * coarse.xy;
        vec2 laceDrift = flow * ${1 / FOAM_SIZE};
        float lace = weights.x * (texture(terrainRipples, laceSpot - laceDrift * travel.x).z - 0.5);
        lace += weights.y * (texture(terrainRipples, laceSpot - laceDrift * travel.y + 0.37).z - 0.5);
#else
        vec3 fine = terrainFineRipples(place);
        vec2 slope = fine.xy + 0.75 * coarse.xy;
        float lace = texture(terrainRipples, laceSpot).z - 0.5;
#endif
        return vec4(terrainTurnBack(slope * ${float(2 * SLOPE_RANGE)}, vec2(wind.x, -wind.y)), 0.8 * broad.w + 0.6 * broad.x, 0.85 * lace + fine.z + 0.5);
    }`;

const SHORE = `
    // Gives how much of the surface shows, and how dense its foam is. "blur" is the height that the depth buffer cannot resolve.
    vec2 terrainShoreAt(vec3 field, float gusts, float pixel, float blur) {
        float depth = field.x;
        float slope = clamp(abs(depth) / max(abs(field.y), 0.01), 0.01, 1.0);
        float surf = $terrainWater[2].w;
#ifdef TERRAIN_WATER_INLAND
        surf *= 0.15;
#endif
        // The water's edge runs up the beach as each breaker arrives, and drains back slowly.
        float phase = ${view(VIEW_ROW.foam)}.w + 5.0 * gusts;
        float age = fract(phase);
        float drained = max(1.0 - smoothstep(0.0, 0.3, age), smoothstep(0.3, 1.0, age));
        float cover = depth - 0.02 - min(0.35 * surf, 5.0 * slope) * drained;
        float shown = smoothstep(0.0, 0.02 + 0.3 * slope * pixel, cover);
        // The fade hides z-fighting on flat shores. Under cliffs and in caves, the depth test draws a better edge than the field.
        shown = max(shown, max(smoothstep(0.35, 0.7, slope), smoothstep(1.0, 2.0, -depth / (1.0 + blur))));

        float fromEdge = abs(cover) / slope;
        float edgeWidth = 5.0 * surf;
        float foam = 0.8 * edgeWidth / (edgeWidth + 2.0 * fromEdge * fromEdge / edgeWidth + 0.2 * pixel) * (1.0 - 0.4 * drained);
#ifndef TERRAIN_WATER_INLAND
        float behind = fract(phase + field.y * ${1 / BREAKER_SPACING});
        float breaker = mix(smoothstep(0.0, 0.05, behind) * exp2(-4.5 * behind), 0.3, min(0.2 * pixel, 1.0));
        float surfZone = (1.0 - smoothstep(0.0, 90.0 * surf, abs(field.y))) * (1.0 - smoothstep(1.0, 6.0, abs(depth)));
        foam = max(foam, (0.9 * breaker + 0.2) * surfZone * (0.85 + 1.5 * gusts));
#endif
        return vec2(shown, foam);
    }`;

const FROM_ABOVE = `
    float terrainFresnel(float cosine) {
        float rest = 1.0 - clamp(cosine, 0.0, 1.0);
        float square = rest * rest;
        return 0.02 + 0.98 * square * square * rest;
    }

    // The sun's light from ripples that are too small to see, whose slopes have this variance.
    float terrainGlint(vec3 toEye, vec2 slope, float variance) {
        vec3 toSun = terrainSkyToSun();
        vec3 between = normalize(toEye + toSun);
        float upright = max(between.y, 0.02);
        vec2 miss = between.xz / upright + slope;
        float spread = dot(miss, miss) / variance;
        float density = 1.0 / (variance * (1.0 + 0.25 * spread) * (1.0 + 0.25 * spread) * (1.0 + 0.125 * spread * spread));
        float glint = 0.16 * terrainFresnel(dot(between, toEye)) * density / (toEye.y + 0.08);
        return smoothstep(-0.01, 0.03, toSun.y) * glint / (1.0 + 0.2 * glint);
    }`;

// From beneath, the sky shows in a circle overhead. Outside it, the surface mirrors the depths.
const FROM_BENEATH = `
    vec4 terrainWaterFromBeneath(vec3 toEye, vec3 normal, float range, vec3 sun, float foam) {
        float cosine = abs(dot(toEye, normal));
        float bentSquared = 1.0 - ${REFRACTIVE_INDEX ** 2} * (1.0 - cosine * cosine);
        float bent = sqrt(max(bentSquared, 0.0));
        vec3 outwards = normalize(normal * (bent - ${REFRACTIVE_INDEX} * cosine) - ${REFRACTIVE_INDEX} * toEye);
        float through = smoothstep(0.0, 0.25, bentSquared);
        float nearSun = max(dot(outwards, terrainSkyToSun()), 0.0);
        vec3 sky = 1.3 * terrainSkyColor(outwards) + sun * (0.02 / (1.006 - nearSun));
        vec3 mirrored = $terrainWater[1].xyz * (0.1 + 2.4 * cosine * cosine);
        vec3 color = mix(mix(mirrored, sky, through), 0.5 * ${view(VIEW_ROW.light)}.xyz, foam);
        float metres = 0.35 * range;
        float opacity = 1.0 - 0.35 * through * exp2(-2.0 * metres * $terrainWater[1].w);
        return vec4(terrainThroughWater(color, metres, 1.0, -toEye.y), opacity);
    }`;

// `swell` is the waves' slope and height, and the vertex's opacity. The result is in linear light, and is not premultiplied.
const SURFACE = `
    vec4 terrainWaterColor(vec3 position, vec3 eye, vec4 swell, vec2 flow, vec4 ripples, float pixel, float sunShare) {
        vec3 world = position + terrainWorldOffset();
        float eyeHeight = eye.y + terrainWorldOffset().y;
        float range = distance(eye, position);
        vec3 toEye = (eye - position) / range;
        vec3 field = terrainWaterFieldAt(world.xz);
        vec4 wind = ${view(VIEW_ROW.wind)};
        float blur = 8.0 * ${view(VIEW_ROW.depth)}.z * range * range * abs(toEye.y);
        vec2 shore = terrainShoreAt(field, ripples.z, pixel, blur);

        float steepness = wind.z * (1.0 + 1.5 * ripples.z) * (0.4 + 0.6 * smoothstep(0.0, 1.5, abs(field.x)));
#ifdef TERRAIN_WATER_INLAND
        float speed = length(flow);
        steepness = 0.6 * steepness + 0.03 * min(speed, 3.0);
        // A stream that is narrower than the field's texels is not in it, so nothing under the stream has its colour.
        float body = 0.7 * smoothstep(0.7, 1.5, abs(field.z - world.y));
        shore = mix(shore, vec2(1.0, 0.0), body / 0.7);
        float density = max(shore.y, 0.6 * smoothstep(1.0, 5.0, speed));
#else
        // At a grazing angle deep water is drawn opaque, so that each wave hides those behind it.
        float body = (1.0 - smoothstep(0.04, 0.2, abs(toEye.y))) * smoothstep(2.5, 5.0, field.x * $terrainWater[1].w);
        float crest = dot(terrainTurnBack(ripples.xy, wind.xy), vec2(-0.12, 0.0)) + 0.2 * swell.z / max(${view(VIEW_ROW.depth)}.w, 0.01);
        float density = max(shore.y, ${view(VIEW_ROW.foam)}.z * (crest + ripples.z - 0.3));
#endif
        density = clamp(density * wind.w, 0.0, 1.0);
        float foam = mix(smoothstep(0.0, 0.6, ripples.w + 1.1 * density - 0.85), density * (0.2 + density), min(2.0 * pixel, 1.0));
        foam *= min(5.0 * density, 0.92);

        // What the mips have averaged away counts as roughness, or the glint would sparkle.
        float hidden = clamp(0.11 * log2(60.0 * pixel), 0.0, 1.0);
        float variance = 0.0006 + 2.6 * steepness * steepness * (hidden + 0.03);
        vec2 slope = swell.xy + steepness * ripples.xy;
        vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));
        vec3 sun = terrainSkySunColor() * sunShare;
        if (terrainStartsUnderWater(eyeHeight, -toEye.y) > 0.5) {
            vec4 beneath = terrainWaterFromBeneath(toEye, normal, range, sun, foam);
            return vec4(beneath.xyz, beneath.w * swell.w);
        }

        // Near the horizon, the ripples that can be seen are those that face the eye.
        float tilt = 1.2 * sqrt(variance) * (1.0 - abs(toEye.y));
        float cosine = dot(toEye, normal);
        vec3 mirrored = 2.0 * cosine * normal - toEye;
        float reflectance = terrainFresnel(max(cosine, 0.0) + tilt);
        vec3 sky = terrainSkyColor(normalize(vec3(mirrored.x, abs(mirrored.y) + 1.5 * tilt, mirrored.z)));
        vec3 glint = sun * terrainGlint(vec3(toEye.x, abs(toEye.y), toEye.z), slope, variance);
        vec3 whiteness = ${view(VIEW_ROW.light)}.xyz * (0.45 + 0.8 * sunShare);

        // The layer is opaque enough to hold the glint, and adds back the water's colour that it then hides.
        float opacity = max(max(reflectance, 0.06), min(max(glint.x, glint.y), 1.0));
#ifndef IMAGEPROCESSINGPOSTPROCESS
        // Blending is in gamma space here, where a faint reflection would be lost.
        opacity = pow(opacity, 0.6);
#endif
        opacity = mix(opacity, 1.0, body);
        vec3 below = terrainThroughWater(0.2 * whiteness, 2.3 * max(abs(field.x), 0.3), 0.0, 0.0);
        // Ripples that face the sun let more of its light in.
        float facing = 1.0 - clamp(1.5 * sunShare * dot(slope, terrainSkyToSun().xz), -0.25, 0.25);
        vec3 total = mix(mix(below * facing, sky, reflectance) + glint, whiteness, foam);
        opacity = mix(opacity, 1.0, foam);
#ifdef IMAGEPROCESSINGPOSTPROCESS
        vec3 color = below + (total - below) / opacity;
#else
        // A square root stands in for the gamma curve.
        vec3 root = max(sqrt(below) + (sqrt(total) - sqrt(below)) / opacity, vec3(0.0));
        vec3 color = root * root;
#endif
        return vec4(color, opacity * shore.x * swell.w);
    }`;

export const WATER_SURFACE: ShaderPart = {
    name: "TERRAIN_WATER_SHADING",
    needs: [WATER_VIEW, WATER_FIELD, SKY_COLOR],
    textures: ["terrainRipples"],
    functions: RIPPLES + SHORE + FROM_ABOVE + FROM_BENEATH + SURFACE,
};
