// The fragment stage. A blade is lit as the ground at its foot is, and near the camera it also glows and shines against the sun.
import { toLanguage } from "../../../babylon/shaderDialect.js";
import { BEFORE_LIGHTING, SUN_PREFIX, under } from "../../effects/effectCode.js";
import { declareParts, type ShaderPart } from "../../effects/shaderPart.js";

const BLADE_LIGHT: ShaderPart = {
    name: "TERRAIN_BLADE_LIGHT",
    functions: `
        // The light that comes through the blade, and the light that its waxy surface reflects.
        vec3 grassGlow;
        vec3 grassSheen;

        // leaf is the blade's own normal, and how much of these effects it takes.
        void grassAddSun(vec3 light, vec3 travel, vec3 toEye, vec4 leaf) {
            vec3 toSun = -normalize(travel);
            vec3 face = normalize(leaf.xyz + 1e-5);
            float share = clamp(leaf.w, 0.0, 1.0) * smoothstep(-0.05, 0.05, toSun.y);
            float against = clamp(0.5 - 0.5 * dot(toEye, toSun), 0.0, 1.0);
            float lit = dot(face, toSun);
            float through = max(-lit, 0.0) * (0.15 + 0.85 * against * against);
            grassGlow += light * share * (0.75 * through + 0.25 * max(lit, 0.0) * (1.0 - toSun.y));
            float glint = abs(dot(face, normalize(toSun + toEye + 1e-5)));
            grassSheen += light * share * pow(glint, 24.0) * (0.04 + 0.2 * against * against);
        }`,
};

/** Where each light's shadow is complete, and is about to be applied. */
const AFTER_SHADOW = "!(CUSTOM_LIGHT(\\d+)_COLOR[\\s\\S]*?numLights\\+=1\\.0;)";
/** Where the surface effects add their own light from the sky. */
const AFTER_LIGHTS = "!(aggShadow=aggShadow/numLights;)";
/** Where a Standard material gathers the sky's light. As on the ground, it comes from the direction of the open sky. */
const SKY_LIGHT = "!computeHemisphericLighting\\(viewDirectionW,normalW,";
/** Light that has passed through a leaf is yellower than the light that it reflects. */
const THROUGH_TINT = "vec3(1.15, 1.1, 0.55)";

/** The code to put into a Standard or PBR material's fragment shader, by the place that it goes. */
export function bladeLighting(isPbr: boolean, isWgsl: boolean): Record<string, string> {
    const input = (name: string): string => `${isWgsl ? "fragmentInputs." : ""}${name}At`;
    // With multisampling, a varying is extrapolated beyond its thin triangle, and so must be clamped.
    const albedo = `clamp(${input("grassAlbedo")}.rgb, vec3(0.0), vec3(1.0))`;
    const openSky = `clamp(${input("grassSky")}.w, 0.0, 1.0)`;
    const start = "grassGlow = vec3(0.0);\ngrassSheen = vec3(0.0);";
    const standard = {
        // In `baseColor`, the albedo would be applied after the light is clamped to 1, which the ground does not do.
        CUSTOM_FRAGMENT_UPDATE_DIFFUSE: `diffuseColor = ${albedo};\n${start}`,
        [SKY_LIGHT]: `computeHemisphericLighting(viewDirectionW, normalize(${input("grassSky")}.xyz),`,
        CUSTOM_FRAGMENT_BEFORE_FOG: `color += vec4(grassGlow * diffuseColor * baseColor.rgb * ${THROUGH_TINT} + grassSheen, 0.0);`,
    };
    const pbr = {
        CUSTOM_FRAGMENT_UPDATE_ALPHA: `surfaceAlbedo = pow(${albedo}, vec3(2.2));\n${start}`,
        CUSTOM_FRAGMENT_BEFORE_FINALCOLORCOMPOSITION: `
            finalDiffuse += 0.6 * grassGlow * surfaceAlbedo * ${THROUGH_TINT} + 0.15 * grassSheen;
            #ifdef REFLECTION
            finalIrradiance *= ${openSky};
            finalRadianceScaled *= ${openSky};
            #endif`,
    };
    const code = Object.entries(isPbr ? pbr : standard).map(([place, text]) => [place, toLanguage(text, isWgsl)]);
    const perLight = `$1
        #ifdef HEMILIGHT$2
        shadow *= ${openSky};
        #endif
        #ifdef DIRLIGHT$2
        #if defined(${BEFORE_LIGHTING}) && defined(${SUN_PREFIX}$2)
        diffuse$2 *= ${isWgsl ? "vec4f" : "vec4"}(surfaceSunColor, 1.0);
        #endif
        grassAddSun(diffuse$2.rgb * shadow, light$2.vLightData.xyz, viewDirectionW, ${input("grassLeaf")});
        #endif`;
    return {
        ...Object.fromEntries(code),
        CUSTOM_FRAGMENT_DEFINITIONS: declareParts([BLADE_LIGHT], isWgsl),
        [AFTER_SHADOW]: perLight,
        [AFTER_LIGHTS]: `${under(BEFORE_LIGHTING, `surfaceAmbient *= ${openSky};`)}$1`,
    };
}
