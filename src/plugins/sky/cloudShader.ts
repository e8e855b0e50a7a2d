// The dome's clouds. A ray takes a few steps up through a layer of heaps with flat bases, whose plan is the cloud field. No ray
// goes towards the sun: the field's slope tells how much cloud lies that way.
import { float } from "../../babylon/shaderDialect.js";
import { FIELD_SPAN, FIELD_TEXELS } from "./cloudTextures.js";

/** Expects `terrainDome[1]` and `[2]` to hold the colours of lit and shaded cloud, and the latter the clouds' cover too. */
export const cloudCode = (steps: number): string => `
// The lumps on the clouds in a direction: their slope in the world, and their height. They are projected from above and from two
// sides, since a level sheet would be squeezed into streaks near the horizon.
vec4 domeBillows(vec3 direction, vec2 origin, float rise) {
    vec2 plan = origin + direction.xz * rise * 1.35 / (abs(direction.y) + 0.35);
    vec3 above = 1.25 * (texture(domeDetail, plan * 6.0).xyz - 0.5) + 0.55 * (texture(domeDetail, plan * 23.0).xyz - 0.5);
    vec3 side = vec3(direction.x, 1.6 * sqrt(abs(direction.y) + 0.12), direction.z) * 2.1 + vec3(origin.x, 0.0, origin.y) * 5.0;
    vec3 alongX = 1.15 * (texture(domeDetail, side.zy).xyz - 0.5) + 0.45 * (texture(domeDetail, side.zy * 3.0).xyz - 0.5);
    vec3 alongZ = 1.15 * (texture(domeDetail, side.xy).xyz - 0.5) + 0.45 * (texture(domeDetail, side.xy * 3.0).xyz - 0.5);
    float high = smoothstep(0.16, 0.45, direction.y);
    float facesX = smoothstep(-0.25, 0.25, abs(direction.x) - abs(direction.z));
    vec3 weights = vec3(facesX * (1.0 - high), high, (1.0 - facesX) * (1.0 - high));
    // Weights of unit length keep the contrast where the projections overlap.
    weights = normalize(weights);
    return weights.x * vec4(0.0, alongX.z, alongX.y, alongX.x) + weights.y * vec4(above.y, 0.0, above.z, above.x) + weights.z * vec4(alongZ.y, alongZ.z, 0.0, alongZ.x);
}

// How much of the sky thin, high cloud hides.
float domeCirrus(vec3 direction, vec2 origin) {
    vec2 plan = direction.xz / (abs(direction.y) + 0.16);
    vec2 turned = vec2(dot(plan, vec2(0.8, 0.6)), dot(plan, vec2(-0.6, 0.8)));
    float banks = texture(domeDetail, 0.07 * turned + origin).w;
    float streaks = texture(domeDetail, turned * vec2(0.09, 0.42) + vec2(0.0, 0.3 * banks) + origin).w;
    float amount = min(3.0 * $terrainDome[2].w, 1.0);
    return 0.5 * amount * smoothstep(0.42, 0.85, banks) * smoothstep(0.25, 0.9, streaks) * smoothstep(0.02, 0.22, direction.y);
}

// The heaps in a direction: their colour in gamma space, multiplied by their opacity, and that opacity.
vec4 domeHeaps(vec3 direction, vec2 origin, float rise, vec3 toLight) {
    float reach = terrainCloudReach(direction.y);
    vec2 base = origin + direction.xz * reach * rise;
    vec2 through = direction.xz * 0.024 * reach / (1.0 + 0.17 * reach);
    // The field is blurred over a pixel, and over a step.
    float blur = max(max(length(dFdx(base)), length(dFdy(base))), length(through) * ${float(0.7 / steps)});
    float level = log2(max(${float(FIELD_TEXELS)} * blur, 1.0));
    vec4 billows = domeBillows(direction, origin, rise);
    float relief = -dot(billows.xyz, toLight + vec3(0.0, 0.4, 0.0));
    float towards = max(dot(direction, toLight), 0.0);
    float lining = (0.25 * pow(towards, 8.0) + 0.5 * pow(towards, 90.0)) * (1.7 - 1.1 * toLight.y);
    // A sun on the horizon lights the bases.
    float fromBelow = 1.0 - smoothstep(0.0, 0.16, toLight.y);
    float threshold = $terrainClouds[1].x + 0.03 * reach * clamp(1.0 + $terrainClouds[1].x, 0.0, 1.0) - 0.22 - 1.45 * billows.w;
    float density = ${float(12 / steps)} * (1.0 + 0.3 * min(reach, 5.0));
    // Each pixel's slices are shifted a little, since they would otherwise show as terraces.
    float shift = 0.5 + ${float(steps / 8)} * billows.w + ${float(6 * steps)} * smoothstep(1.5, 5.0, reach) * terrainSkyDither(direction.zxy);
    vec4 sum = vec4(0.0);
    float shown = smoothstep(0.0, 0.05, direction.y) * min(50.0 * $terrainDome[2].w, 1.0);
    int slices = ${steps} * int(shown > 0.0);
    for (int slice = 0; slice < slices; slice++) {
        float height = (float(slice) + shift) * ${float(1 / steps)};
        vec3 field = textureLod(domeField, base + through * height, level).xyz - 0.5;
        float depth = ${float(FIELD_SPAN)} * field.x - threshold;
        float inside = max(depth - 1.9 * height * height, 0.0);
        float opacity = (1.0 - exp(-density * inside * min(2.0 * inside, 1.0))) * (1.0 - sum.w);
        float thickening = 3.2 * dot(field.yz, toLight.xz);
        float higher = height + 0.42 * max(toLight.y, 0.15);
        float underside = min(inside, 0.6) * (1.0 - smoothstep(0.0, 0.3, height));
        float shading = max(0.62 * depth + 0.8 * thickening + 0.55 + 0.4 * fromBelow + 1.5 * underside - 1.9 * higher * higher - 1.5 * relief - 1.7 * billows.w, 0.0);
        float lit = exp(-0.95 * shading);
        lit += (1.0 - lit) * fromBelow * clamp(0.14 - 0.35 * thickening + 0.8 * relief + 0.4 * billows.w, 0.0, 0.75);
        vec3 shade = $terrainDome[2].xyz * (0.8 + 0.3 * exp(-0.4 * max(depth, 0.0)) + 0.15 * height + 0.1 * billows.w - 0.2 * field.x);
        vec3 color = mix(shade, $terrainDome[1].xyz, lit) + $terrainDome[1].xyz * lining * exp(-1.3 * max(depth, 0.0));
        sum += opacity * vec4(color, 1.0);
    }
    return sum * shown;
}`;
