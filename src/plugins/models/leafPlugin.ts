// What a StandardMaterial lacks for foliage: light that comes through the leaves, and cards that hide when seen edge-on.
import type { Material } from "@babylonjs/core/Materials/material.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import { float, toLanguage } from "../../babylon/shaderDialect.js";
import { ATLAS_WIDTH, BARK_STRIP } from "./atlasLayout.js";

const NAME = "TerrainLeaves";

/** The metres between which both effects fade out. Impostors have neither, and must match the meshes that they replace. */
const FADE_FROM = 30;
const FADE_TO = 100;

/** A derivative must be taken before any pixel is discarded. `inputs` is what stands before the name of a varying. */
const mainBegin = (inputs: string): string => `
vec3 leafFace = cross(dFdx(${inputs}vPositionW), dFdy(${inputs}vPositionW));
`;

const beforeLights = (inputs: string): string => `
float leafShare = 0.0;
// Far from the origin, neighbouring pixels can have the same position. The card then counts as facing the eye.
leafFace = normalize(leafFace * sign(dot(leafFace, viewDirectionW)) + 1.0e-15 * viewDirectionW);
#if defined(DIFFUSE) && defined(MAINUV1) && DIFFUSEDIRECTUV == 1
vec2 leafPlace = ${inputs}vMainUV1;
float leafDistance = distance(${inputs ? "scene." : ""}vEyePosition.xyz, ${inputs}vPositionW);
float leafNearness = step(${float(BARK_STRIP.width / ATLAS_WIDTH)}, leafPlace.x) * (1.0 - smoothstep(${float(FADE_FROM)}, ${float(FADE_TO)}, leafDistance));
if (baseColor.a * mix(1.0, smoothstep(0.04, 0.26, dot(leafFace, viewDirectionW)), leafNearness) < 0.45) {
    discard;
}
leafShare = leafNearness * $terrainTranslucency;
#endif
`;

/** `{X}` is the light's number. Light that has passed through a leaf is yellower than light that it reflects. */
const AFTER_LIGHT = `
#ifdef HEMILIGHT{X}
info.diffuse += diffuse{X}.rgb * vec3(1.1, 1.15, 0.55) * leafShare * (0.12 + 0.75 * max(-dot(viewDirectionW, light{X}.vLightData.xyz), 0.0));
#endif
#ifdef DIRLIGHT{X}
info.diffuse += diffuse{X}.rgb * vec3(1.1, 1.1, 0.4) * leafShare * terrainLeafGlow(leafFace, viewDirectionW, normalize(light{X}.vLightData.xyz));
#endif
`;

const FUNCTIONS = `
// A leaf glows where the light falls on its far side, and most when the eye looks into the light.
float terrainLeafGlow(vec3 face, vec3 toEye, vec3 lightHeading) {
    float into = max(dot(toEye, lightHeading), 0.0);
    return 0.4 * max(dot(face, lightHeading), 0.0) + 0.5 * into * into * into;
}
`;

export class LeafPlugin extends MaterialPluginBase {
    /** `_translucency` is 1 for a thin leaf. */
    public constructor(
        material: Material,
        private readonly _translucency: number,
    ) {
        // The define keeps Babylon from sharing a shader between this material and a similar one without the plugin.
        super(material, NAME, 200, { TERRAIN_LEAVES: true }, true, true);
        this.doNotSerialize = true;
    }

    public override getClassName(): string {
        return NAME;
    }

    public override isCompatible(): boolean {
        return true;
    }

    public override getUniforms(language?: ShaderLanguage): ReturnType<MaterialPluginBase["getUniforms"]> {
        // The declaration is for an engine on which uniform buffers are switched off.
        const fragment = language === ShaderLanguage.WGSL ? undefined : "uniform float terrainTranslucency;";
        return { ubo: [{ name: "terrainTranslucency", size: 1, type: "float" }], fragment };
    }

    public override bindForSubMesh(buffer: UniformBuffer): void {
        buffer.updateFloat("terrainTranslucency", this._translucency);
    }

    public override getCustomCode(shaderType: string, language?: ShaderLanguage): Record<string, string> | null {
        if (shaderType !== "fragment") return null;
        const isWgsl = language === ShaderLanguage.WGSL;
        const inputs = isWgsl ? "fragmentInputs." : "";
        const light = toLanguage(AFTER_LIGHT, isWgsl).replaceAll("{X}", () => "$1");
        return {
            CUSTOM_FRAGMENT_DEFINITIONS: toLanguage(FUNCTIONS, isWgsl),
            CUSTOM_FRAGMENT_MAIN_BEGIN: toLanguage(mainBegin(inputs), isWgsl),
            CUSTOM_FRAGMENT_BEFORE_LIGHTS: toLanguage(beforeLights(inputs), isWgsl),
            "!#ifdef PROJECTEDLIGHTTEXTURE(\\d+)\\s+info\\.diffuse": `${light}#ifdef PROJECTEDLIGHTTEXTURE$1\ninfo.diffuse`,
        };
    }
}
