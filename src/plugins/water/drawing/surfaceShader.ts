// The water's surface: one blended layer of reflection, glint and foam. The colour of the depths is drawn by what lies under it.
import { CASCADE_ROW } from "../../../material/sunLight.js";
import type { ShaderPart } from "../../effects/shaderPart.js";
import { SKY_COLOR } from "../../sky/skyColor.js";
import { ESTUARY_HEIGHT } from "../stillWater.js";
import { INLAND_FUNCTIONS } from "./inlandShader.js";
import { RIPPLES } from "./rippleShader.js";
import { REFRACTIVE_INDEX, view, VIEW_ROW, WATER_FIELD } from "./waterParts.js";

/** Metres between breakers. */
const BREAKER_SPACING = 11;
/** A shore is sheltered if there is land this many metres upwind of it. */
const SHELTER_DISTANCE = 70;

const SHORE = `
    // How hard the surf breaks, from 0 to 1. It is strongest on a shore that faces the wind, and comes in patches.
    float terrainSurfStrength(vec2 world, float gusts) {
        float exposure = 0.6;
#ifndef TERRAIN_WATER_LOW
        vec2 upwind = world - ${SHELTER_DISTANCE}.0 * ${view(VIEW_ROW.wind)}.xy;
        exposure = smoothstep(-0.7, 0.8, terrainRoughShoreDistanceAt(upwind) * ${1 / SHELTER_DISTANCE});
#endif
        return clamp(0.1 + 0.65 * exposure + 1.2 * gusts + 1.1 * terrainPatches, 0.0, 1.0);
    }

    // Gives how much of the surface shows, and how dense its foam is. "blur" is the height that the depth buffer cannot resolve.
    vec2 terrainShoreAt(vec2 world, vec3 field, float gusts, float pixel, float blur) {
        float depth = field.x;
        float slope = clamp((abs(depth) + 0.02) / (abs(field.y) + 0.3), 0.01, 1.0);
        float surf = $terrainWater[2].w;
#ifdef TERRAIN_WATER_INLAND
        surf *= 0.1;
#endif
        // The water's edge runs up the beach as each breaker arrives, and drains back slowly.
        float phase = ${view(VIEW_ROW.foam)}.w + 5.0 * gusts;
        float age = fract(phase);
        float drained = max(1.0 - smoothstep(0.0, 0.3, age), smoothstep(0.3, 1.0, age));
        float cover = depth - 0.02 - min(0.35 * surf, 5.0 * slope) * drained;
        // At the horizon a pixel is kilometres long. The fade has a limit, or even deep water would lose its surface there.
        float shown = smoothstep(0.0, min(0.02 + 0.3 * slope * pixel, 4.0), cover);
        // The fade hides z-fighting on flat shores. Under cliffs and in caves, the depth test draws a better edge than the field.
        shown = max(shown, max(smoothstep(0.35, 0.7, slope), smoothstep(1.0, 2.0, -depth / (1.0 + blur))));

        float fromEdge = abs(cover) / slope;
        float edgeWidth = 5.0 * surf;
        float foam = 0.8 * edgeWidth / (edgeWidth + 2.0 * fromEdge * fromEdge / edgeWidth + 0.2 * pixel) * (1.0 - 0.4 * drained);
#ifdef TERRAIN_WATER_INLAND
        foam *= 0.35;
#else
        float behind = fract(phase + field.y * ${1 / BREAKER_SPACING});
        float breaker = mix(smoothstep(0.0, 0.05, behind) * exp2(-4.5 * behind), 0.3, min(0.2 * pixel, 1.0));
        float surfZone = (1.0 - smoothstep(0.0, 90.0 * surf, abs(field.y))) * (1.0 - smoothstep(1.0, 6.0, abs(depth)));
        foam = max(foam, (0.9 * breaker + 0.2) * surfZone * (0.85 + 1.5 * gusts));
        if (foam > 0.005) {
            // From afar, only the strongest surf still shows.
            float strength = terrainSurfStrength(world, gusts);
            foam *= mix(0.65 + 0.4 * strength, 1.15 * strength * strength, pixel / (pixel + 0.7));
        }
#endif
        return vec2(shown, foam);
    }

    // The denser foam is, the more of the lace it fills. From afar, only its mean cover shows.
    float terrainFoamCover(float density, vec2 flow, float noise) {
        float cover = density * (0.2 + density);
        if (density > 0.02 && terrainPixel < 0.5) {
            cover = mix(smoothstep(0.0, 0.6, terrainLace(flow) + noise + 1.1 * density - 0.85), cover, 2.0 * terrainPixel);
        }
        return cover * min(5.0 * density, 0.92);
    }`;

const FROM_ABOVE = `
    float terrainFresnel(float cosine) {
        float rest = 1.0 - clamp(cosine, 0.0, 1.0);
        float square = rest * rest;
        return 0.02 + 0.98 * square * square * rest;
    }

    // The colour that gives "total" when it is blended over "below".
    vec3 terrainLayerColor(vec3 total, vec3 below, float opacity) {
#ifdef IMAGEPROCESSINGPOSTPROCESS
        return below + (total - below) / opacity;
#else
        // A square root stands in for the gamma curve.
        vec3 root = max(sqrt(below) + (sqrt(total) - sqrt(below)) / opacity, vec3(0.0));
        return root * root;
#endif
    }

    // The opacity of part of a layer. Parts whose shares add up to 1 hide as much as the whole, in either order.
    float terrainShareOfLayer(float opacity, float share) {
        return 1.0 - exp2(share * log2(max(1.0 - opacity, 0.001)));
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

// Where no cascade reaches, the terrain's own shadow is the only one, unless static casters have a map.
const SUN_ON_WATER = `
#ifdef TERRAIN_SUN
    float terrainSunOnWater(vec3 position) {
#if defined(TERRAIN_WATER_NO_CASCADES) && defined(TERRAIN_SWEEP) && !defined(TERRAIN_MESH_MAP)
        return mix($terrainCascades[${CASCADE_ROW.fade}].y, 1.0, terrainSweptLight(vec4(position, 1.0), 1.0));
#else
        return terrainSunLightAt(position, vec3(0.0, 1.0, 0.0), 1.0);
#endif
    }
#endif`;

// From beneath, the sky shows in a circle overhead. Outside it, the surface mirrors the depths.
const FROM_BENEATH = `
    vec4 terrainWaterFromBeneath(vec3 toEye, vec3 normal, float range, vec3 sun, float foam) {
        float cosine = abs(dot(toEye, normal));
        float bentSquared = 1.0 - ${REFRACTIVE_INDEX ** 2} * (1.0 - cosine * cosine);
        float bent = sqrt(max(bentSquared, 0.0));
        vec3 outwards = normalize(normal * (bent - ${REFRACTIVE_INDEX} * cosine) - ${REFRACTIVE_INDEX} * toEye);
        float through = smoothstep(0.0, 0.25, bentSquared);
        float nearSun = max(dot(outwards, terrainSkyToSun()), 0.0);
        vec3 sky = 1.5 * terrainSkyColor(outwards) + 0.5 * ${view(VIEW_ROW.light)}.xyz + sun * (0.02 / (1.006 - nearSun));
        vec3 mirrored = terrainScatteredLight(0.1 + 1.5 * cosine * cosine, 0.0, 0.0);
        vec3 color = mix(mix(mirrored, sky, through), 0.5 * ${view(VIEW_ROW.light)}.xyz, foam);
        float metres = 0.35 * range;
        float opacity = 1.0 - 0.35 * through * exp2(-2.0 * metres * $terrainWater[1].w);
        return vec4(terrainThroughWater(color, metres, 1.0, -toEye.y), opacity);
    }`;

// On the sea, `swell` is the waves' slope and height. Inland, its z is the rapids and its w is the rough depth. The result is in
// linear light, and is not premultiplied.
const SURFACE = `
    vec4 terrainWaterColor(vec3 position, vec3 eye, vec4 swell, vec2 flow, float underClouds) {
        float pixel = terrainPixel;
        vec4 ripples = terrainRipplesAt(position.xz - ${view(VIEW_ROW.centre)}.xz, flow);
        vec3 world = position + terrainWorldOffset();
        float range = distance(eye, position);
        vec3 toEye = (eye - position) / range;
#ifdef TERRAIN_WATER_INLAND
        vec3 field = terrainWaterFieldAt(world.xz);
        terrainMeasureFreshness(world.y);
#else
        terrainFreshness = 0.0;
        vec3 field = terrainSeaFieldAt(world.xz);
#endif
        vec4 wind = ${view(VIEW_ROW.wind)};
        float blur = 8.0 * ${view(VIEW_ROW.depth)}.z * range * range * abs(toEye.y);
        vec2 shore = terrainShoreAt(world.xz, field, ripples.z, pixel, blur);

        float steepness = wind.z * (1.0 + 1.5 * ripples.z) * (0.4 + 0.6 * smoothstep(0.0, 1.5, abs(field.x)));
        // At a grazing angle, refraction would show the bed close beneath each place, and not that far behind it. So the layer
        // draws the water's colour itself. Each wave then also hides those behind it.
        float grazing = mix(0.4, 0.15, smoothstep(0.5, 1.5, field.x * $terrainWater[1].w));
        float body = (1.0 - smoothstep(0.4 * grazing, grazing, abs(toEye.y))) * smoothstep(0.5, 2.5, field.x);
        vec2 slope = swell.xy;
#ifdef TERRAIN_WATER_INLAND
        // At a mouth, the river and the sea share the surface between them.
        float share = smoothstep(0.0, ${ESTUARY_HEIGHT}, world.y - $terrainWater[0].x);
        float speed = length(flow);
        // Sheltered water is calm, but for the patches that gusts roughen.
        steepness = steepness * (0.2 + 0.35 * smoothstep(0.0, 0.25, ripples.z + 0.6 * terrainPatches)) + 0.028 * min(speed, 3.0);
        // Far off, a stream is too narrow for the field and for the ground's triangles, so nothing under it has its colour.
        float missing = smoothstep(0.7, 1.5, abs(field.z - world.y));
        float isStream = min(6.0 * speed, 1.0) * (1.0 - smoothstep(1.0, 2.5, field.x - swell.w));
        float rough = max(missing, smoothstep(80.0, 250.0, range) * isStream);
        body = mix(body, 0.85, rough);
        float roughShown = smoothstep(0.0, 0.3, swell.w);
        shore = mix(vec2(max(shore.x, roughShown * smoothstep(150.0, 300.0, range)), shore.y), vec2(roughShown, 0.0), rough);
        field.x = mix(field.x, max(swell.w, 2.0), rough);
        float density = shore.y;
        float whiteWater = 0.0;
        float foamShade = 1.0;
        if (speed > 0.05) {
            vec2 heading = flow / speed;
            vec4 streaks = terrainStreaksAt(world, heading);
            slope = terrainTurnBack(streaks.xy * vec2(0.6, 1.0), vec2(heading.x, -heading.y)) * (0.2 * smoothstep(0.8, 3.5, speed) + 0.6 * swell.z);
            // Rapids break in patches that stay where they are, as if over rocks.
            float rapids = swell.z * (1.0 + 3.0 * (1.0 - swell.z) * terrainRocksAt(world.xz));
            float froth = 0.8 * streaks.z + 0.5 * streaks.w + 0.35 * ripples.w + 0.62 * rapids - 0.27;
            float cover = mix(smoothstep(-0.12, 0.55, froth), 0.75 * rapids * rapids, smoothstep(0.3, 1.5, pixel));
            // Thin foam lets the water show, and it thins towards the banks.
            whiteWater = min(wind.w, 1.0) * cover * (0.35 + 0.6 * cover) * smoothstep(0.0, 0.2, rapids) * smoothstep(-0.2, 0.5, swell.w);
            foamShade = clamp(0.68 + 0.9 * streaks.y + 0.4 * streaks.z, 0.35, 1.0);
        }
#else
        float share = 1.0 - smoothstep(0.0, ${ESTUARY_HEIGHT}, field.z - $terrainWater[0].x);
        float crest = dot(terrainTurnBack(ripples.xy, wind.xy), vec2(-0.12, 0.0)) + 0.2 * swell.z / max(${view(VIEW_ROW.depth)}.w, 0.01);
        float density = max(shore.y, ${view(VIEW_ROW.foam)}.z * (crest + 0.35 * ripples.z - 0.04));
#endif
        float foam = terrainFoamCover(clamp(density * wind.w, 0.0, 1.0), flow, ripples.w);
#ifdef TERRAIN_WATER_INLAND
        foam = max(foam, whiteWater);
#endif

        // What the mips have averaged away counts as roughness, or the glint would sparkle.
        float hidden = clamp(0.11 * terrainPixelLog + 0.65, 0.0, 1.0);
        float variance = 0.0012 - 0.0009 * terrainFreshness + 2.6 * steepness * steepness * (hidden + 0.03);
        slope += steepness * ripples.xy;
        vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));
#ifdef TERRAIN_WATER_UNDERSIDE
        if (terrainStartsUnderWater(eye.y + terrainWorldOffset().y, -toEye.y) > 0.5) {
            vec4 beneath = terrainWaterFromBeneath(toEye, normal, range, terrainSkySunColor() * underClouds, foam);
            return vec4(beneath.xyz, terrainShareOfLayer(beneath.w, share));
        }
#endif

        // Near the horizon, the ripples that can be seen are those that face the eye.
        float tilt = 0.85 * sqrt(variance) * (1.0 - abs(toEye.y));
        float cosine = dot(toEye, normal);
        vec3 mirrored = 2.0 * cosine * normal - toEye;
        float reflectance = terrainFresnel(0.5 * (cosine + sqrt(cosine * cosine + 4.0 * variance)) + 0.5 * tilt);
        vec3 sky = terrainSkyColor(normalize(vec3(mirrored.x, abs(mirrored.y) + 1.2 * tilt, mirrored.z)));
#if defined(TERRAIN_WATER_INLAND) && !defined(TERRAIN_WATER_LOW)
        sky = terrainLandOver(sky, world, vec3(mirrored.x, abs(mirrored.y), mirrored.z), 0.01 + 0.8 * sqrt(variance));
#endif
        float glintShare = max(terrainGlint(vec3(toEye.x, abs(toEye.y), toEye.z), slope, variance) - 0.004, 0.0);
        float sunShare = underClouds;
#if defined(TERRAIN_SUN) && !defined(TERRAIN_WATER_LOW)
        // Shadows show only in the glint and the foam. Those on the bed are the bed's own.
        if (glintShare > 0.0 || foam > 0.01) {
            sunShare *= terrainSunOnWater(position);
        }
#endif
        vec3 glint = terrainSkySunColor() * (sunShare * glintShare);
        vec3 whiteness = ${view(VIEW_ROW.light)}.xyz * (0.45 + 0.8 * sunShare);
#ifdef TERRAIN_WATER_INLAND
        whiteness *= mix(vec3(0.0, 0.08, 0.1), vec3(1.0), foamShade);
#endif

        // The layer is opaque enough to hold the glint, and adds back the water's colour that it then hides.
        float opacity = max(max(reflectance, 0.06), min(max(glint.x, glint.y), 1.0));
#ifndef IMAGEPROCESSINGPOSTPROCESS
        // Blending is in gamma space here, where a faint reflection would be lost.
        opacity = pow(opacity, 0.6);
#endif
        opacity = mix(opacity, 1.0, body);
        vec3 below = terrainThroughWater((0.25 - 0.13 * terrainFreshness) * ${view(VIEW_ROW.light)}.xyz, 2.3 * max(abs(field.x), 0.3), 0.0, 0.0);
        // Ripples that face the sun let more of its light in.
        float facing = 1.0 - clamp(1.5 * underClouds * dot(slope, terrainSkyToSun().xz), -0.25, 0.25);
        vec3 total = mix(mix(below * facing, sky, reflectance) + glint, whiteness, foam);
        opacity = mix(opacity, 1.0, foam);
        return vec4(terrainLayerColor(total, below, opacity), terrainShareOfLayer(opacity * shore.x, share));
    }`;

export const WATER_SURFACE: ShaderPart = {
    name: "TERRAIN_WATER_SHADING",
    needs: [RIPPLES, WATER_FIELD, SKY_COLOR],
    functions: SHORE + FROM_ABOVE + SUN_ON_WATER + FROM_BENEATH + INLAND_FUNCTIONS + SURFACE,
};
