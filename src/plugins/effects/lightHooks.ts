// The statements, in Babylon's light loop and after it, by which the surface effects colour the lights.
import { BEFORE_LIGHTING, SUN_PREFIX, under } from "./effectCode.js";

/** A condition for the preprocessor. */
export const HAS_HEMISPHERIC_LIGHT = Array.from({ length: 8 }, (_, index) => `defined(HEMILIGHT${index})`).join(" || ");

const tint = (color: string): string => `info.diffuse *= ${color};${under("SPECULARTERM", `info.specular *= ${color};`)}`;

/** Runs for each light, once its shadow is complete. `index` is the text that stands for the light's index. */
export function tintLight(index: string): string {
    const sun = `shadow *= surfaceSun;\n${tint("surfaceSunColor")}surfaceSunLight = info.diffuse * shadow;`;
    const sky = `${tint("surfaceSkyColor")}surfaceSkyLight += info.diffuse * shadow;`;
    return under(BEFORE_LIGHTING, under(SUN_PREFIX + index, sun) + under(`HEMILIGHT${index}`, sky));
}

/** Runs once, anywhere between the declaration of `diffuseBase` and its use. */
export const ADD_AMBIENT = under(
    BEFORE_LIGHTING,
    "diffuseBase += surfaceAmbient * surfaceSky;\nsurfaceSkyLight += surfaceAmbient * surfaceSky;",
);

/** Runs in a PBR shader, before `terrainAfterLighting`. */
export const FINISH_PBR = `
#ifndef UNLIT
surfaceSpecular = vec4(clearcoatOut.specularEnvironmentR0, roughness);
#ifdef REFLECTION
finalColor -= vec4((vec3(1.0) - surfaceEnvironment) * (finalIrradiance + finalRadianceScaled), 0.0);
#endif
#endif
`;

/**
 * A plugin's code for a StandardMaterial that has no lighting. Babylon gives such a material no normals, and would work one out
 * from derivatives, which are undefined once a clip plane has discarded pixels.
 */
export const UPWARD_NORMAL = { "!(normalW(?:: vec3f)?=)normalize\\(cross\\(d[Fp]dx[^;]*;": "$1vec3(0.0, 1.0, 0.0);" };
