// What the dome draws: the air, the sun, the night sky and the clouds, from the farthest to the nearest.
import { float } from "../../babylon/shaderDialect.js";
import type { ShaderPart } from "../effects/shaderPart.js";
import { CLOUD_LAYER } from "../weather/cloudLayer.js";
import { cloudCode } from "./cloudShader.js";
import { NIGHT_CODE } from "./nightShader.js";
import { DITHER, SKY_COLOR } from "./skyColor.js";

/** Radians. It is drawn larger than life, as people remember it. */
const SUN_RADIUS = 0.011;
/** In gamma space. The sun is brighter than white, so that a bloom pass finds it. */
const SUN_BRIGHTNESS = 2.5;

/**
 * The rows of `terrainDome`:
 * 0. The eye's place under the clouds and their height above it, in tiles; and how much of the night sky shows.
 * 1. The colour of lit cloud, and how much of the sun's disc shows.
 * 2. The colour of shaded cloud, and the clouds' cover.
 */
export const DOME_ROWS = 3;

/** `terrainDomeColor` gives the colour in a direction, in gamma space. */
export const domePart = (steps: number): ShaderPart => ({
    name: `TERRAIN_DOME_${steps}`,
    needs: [SKY_COLOR, CLOUD_LAYER, DITHER],
    uniforms: { terrainDome: DOME_ROWS },
    textures: ["domeField", "domeDetail"],
    functions: `${NIGHT_CODE}${cloudCode(steps)}
vec3 terrainDomeColor(vec3 direction) {
    vec4 place = $terrainDome[0];
    // Through a very long lens, neighbouring pixels can have the same direction, and smoothstep needs two distinct edges.
    float pixel = max(max(length(dFdx(direction)), length(dFdy(direction))), 0.000001);
    vec3 toSun = terrainSkyToSun();
    vec3 air = terrainSkyColor(direction);
    vec3 behind = air;
    if (place.w > 0.0) {
        behind += place.w * domeNight(direction, pixel);
    }
    vec3 airShown = pow(air, vec3(0.454545));
    vec3 color = pow(behind, vec3(0.454545));
    color = mix(color, max($terrainDome[1].xyz, airShown), domeCirrus(direction, place.xy));

    // At night, the moon lights the clouds.
    vec3 toLight = normalize(mix(toSun, terrainSkyToMoon(), smoothstep(0.5, 1.0, place.w)) + vec3(0.0, 0.05, 0.0));
    vec4 heaps = domeHeaps(direction, place.xy, place.z, toLight);
    float haze = 1.0 - exp(0.1 - 0.1 * terrainCloudReach(direction.y));
    color = color * (1.0 - heaps.w) + mix(heaps.xyz, airShown * heaps.w, haze);

    float fromSun = distance(direction, toSun);
    float disc = (1.0 - smoothstep(-pixel, pixel, fromSun - ${SUN_RADIUS})) * smoothstep(-0.002, 0.004, direction.y);
    float glare = (1.2 * exp(-55.0 * fromSun) + 0.3 * exp(-12.0 * fromSun)) * smoothstep(-0.01, 0.03, direction.y);
    float clearness = pow(max(1.0 - heaps.w * (1.0 - haze * haze), 0.0), 3.0) * $terrainDome[1].w;
    vec3 sun = sqrt(terrainSkySunColor()) * clearness;
    color += sun * (min(glare, 1.0) * max(1.0 - color, vec3(0.0)) + ${float(SUN_BRIGHTNESS)} * disc);
    return max(color + terrainSkyDither(direction), vec3(0.0));
}`,
});
