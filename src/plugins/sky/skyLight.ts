// The light of the sun, the sky and the moon. It is applied in the shaders, so the host's lights keep their values.
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import { HAS_HEMISPHERIC_LIGHT } from "../effects/lightHooks.js";
import type { SurfaceEffect } from "../effects/surfaceEffect.js";
import { isLit } from "../weather/isLit.js";
import { sunOf } from "../weather/sunDirection.js";
import { nightShareOf } from "./daylight.js";
import { SKY_COLOR, skyColorsOf } from "./skyColor.js";

/** The brightness of the sky's light at noon. A hemispheric light of the host's keeps its own brightness then. */
const NOON_SKYLIGHT = 0.36;
/** Babylon's PBR divides a light by π, so a sun of intensity 1 is dull there. It is raised to about this. */
const PBR_SUN = 2.6;
/** The sine of the elevation below which the sun counts as low. */
const LOW_SUN = 0.45;
/** Low sun grazes level ground, so it is made brighter by up to this share, as an eye would adapt. */
const LOW_SUN_BOOST = 0.7;

/**
 * The rows of `terrainSkyLight`, whose colours are in gamma space:
 * 0. The sun's colour; and its brightness by day, or minus the moon's by night.
 * 1. The sky's light, and the sun's gain in a PBR material.
 */
const BEFORE_LIGHTING = `
    vec3 sunTint = $terrainSkyLight[0].xyz;
    vec3 skylight = $terrainSkyLight[1].xyz;
    float moon = max(-$terrainSkyLight[0].w, 0.0);
    float lowness = max(1.0 - abs(terrainSkyToSun().y) * ${1 / LOW_SUN}, 0.0);
    // The ground reflects a warmer light into faces that look down, and the sky is brighter on the side of the sun.
    vec3 fill = skylight * mix(vec3(0.62, 0.55, 0.4), vec3(1.0), 0.5 + 0.5 * surfaceNormal.y);
    fill += 0.22 * sunTint * lowness * max(0.3 + dot(surfaceNormal.xz, terrainSkyToSun().xz), 0.0);
    vec3 moonlight = vec3(0.115, 0.145, 0.19) * moon * max(dot(surfaceNormal, terrainSkyToMoon()), 0.0);
    vec3 skyTint = skylight * ${1 / NOON_SKYLIGHT};
    // The sky's own light is raised at dusk and at night, to keep the picture exposed. A host's light may be strong, so it gets less.
    skyTint *= (1.0 - 0.42 * moon) / max(0.87 * skyTint.y, 1.0);
    float exposure = 0.9;
    #if ${HAS_HEMISPHERIC_LIGHT}
    fill = vec3(0.0);
    exposure = 1.0;
    #endif
    surfaceSun *= max($terrainSkyLight[0].w, 0.0);
    #ifdef PBR
    #ifdef REFLECTION
    fill = vec3(0.0);
    surfaceEnvironment *= min(pow(1.12 * skyTint, vec3(2.2)), vec3(1.0));
    #endif
    surfaceSunColor *= pow(sunTint, vec3(1.5)) * $terrainSkyLight[1].w;
    surfaceSkyColor *= pow(skyTint, vec3(1.8));
    surfaceAmbient += 1.5 * pow(fill + moonlight, vec3(2.2));
    #else
    surfaceSunColor *= sunTint * exposure;
    surfaceSkyColor *= skyTint;
    surfaceAmbient += fill + moonlight;
    #endif`;

const AFTER_LIGHTING = `
    // In dim light, the eye sees little colour but blue. What a lamp lights is bright enough to keep its own.
    float brightness = dot(surfaceColor, vec3(0.3, 0.59, 0.11));
    float dimness = max(-$terrainSkyLight[0].w, 0.0) * (1.0 - smoothstep(0.02, 0.12, max(surfaceColor.r, max(surfaceColor.g, surfaceColor.b))));
    surfaceColor = mix(surfaceColor, brightness * vec3(0.66, 1.04, 1.9), 0.6 * dimness);
    // A PBR material with no environment mirrors the sky. Metal would otherwise be black.
    #if defined(PBR) && !defined(REFLECTION)
    vec3 toEye = -normalize(surfaceFromEye);
    float rough = surfaceSpecular.w;
    vec3 mirrored = normalize(mix(reflect(-toEye, surfaceNormal), surfaceNormal, rough * rough));
    float grazing = pow(1.0 - clamp(dot(toEye, surfaceNormal), 0.0, 1.0), 5.0) * pow(max(1.0 - rough, 0.0), 4.0);
    vec3 sky = terrainSkyColor(mirrored);
    vec3 around = mix(sky, vec3(dot(sky, vec3(0.33))), 0.6 * rough) * mix(vec3(0.2, 0.18, 0.12), vec3(1.0), smoothstep(-0.05 - rough, 0.05 + rough, mirrored.y));
    surfaceColor += around * mix(surfaceSpecular.xyz * (1.0 - 0.75 * rough * rough), vec3(1.0), grazing) * surfaceSky;
    #endif`;

export function createSkyLight(context: TerrainContext): SurfaceEffect {
    const colors = skyColorsOf(context);
    const rows = new Array<number>(8).fill(0);

    function bind(effect: Effect): void {
        colors.bind(effect);
        const { daylight, sunShare, toSun, overcast } = colors;
        const lowness = Math.max(1 - Math.abs(toSun.y) / LOW_SUN, 0) * (1 - overcast);
        const intensity = sunOf(context)?.getScaledIntensity() || 1;
        daylight.sunlight.toArray(rows, 0);
        const moon = nightShareOf(toSun.y) * (1 - 0.6 * overcast);
        rows[3] = sunShare > 0 ? sunShare * (1 + LOW_SUN_BOOST * lowness) : -moon;
        daylight.skylight.toArray(rows, 4);
        // A sun that the host has already made strong enough for PBR gains little.
        rows[7] = Math.hypot(1, PBR_SUN / Math.max(intensity, 1));
        effect.setArray4("terrainSkyLight", rows);
    }

    return {
        name: "TERRAIN_SKY_LIGHT",
        order: 10,
        needs: [SKY_COLOR],
        uniforms: { terrainSkyLight: 2 },
        functions: "",
        beforeLighting: BEFORE_LIGHTING,
        afterLighting: AFTER_LIGHTING,
        isBoundOnce: true,
        appliesTo: (mesh) => context.node.isEnabled() && isLit(mesh),
        bind,
    };
}
