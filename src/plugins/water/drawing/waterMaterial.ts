// One material draws the sea, lakes, rivers and the abyss. It is a StandardMaterial with a plugin, so that it gets the terrain's
// shadows, haze, fog, clip planes and tone mapping as any other mesh does.
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import type { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { enablePlugin } from "../../../babylon/materials.js";
import { float, toLanguage } from "../../../babylon/shaderDialect.js";
import { setDefine } from "../../../material/shadowReceiver.js";
import { markAsHelper } from "../../../scene/userNodes.js";
import { ANY_EFFECT, BEFORE_LIGHTING, toGamma, toLinear, under } from "../../effects/effectCode.js";
import { UPWARD_NORMAL } from "../../effects/lightHooks.js";
import { declareParts, texturesOf, uniformsOf, WORLD_OFFSET } from "../../effects/shaderPart.js";
import { WAVE_SUM } from "../waves.js";
import { WAVE_REACH } from "./seaGeometry.js";
import { WATER_SURFACE } from "./surfaceShader.js";
import { view, VIEW_ROW, WATER_FIELD, WATER_VIEW } from "./waterParts.js";
import { WATER_ATTRIBUTE, type WaterMesh } from "./waterMesh.js";

/** After the plugin whose shadow lookup this calls, and before the surface effects, which add haze to the colour. */
const PRIORITY = 920;
const SURFACE = "TERRAIN_WATER_SURFACE";
const INLAND = "TERRAIN_WATER_INLAND";
const UNDERSIDE = "TERRAIN_WATER_UNDERSIDE";
const ABYSS = "TERRAIN_WATER_ABYSS";
const NO_CASCADES = "TERRAIN_WATER_NO_CASCADES";
const LOW = "TERRAIN_WATER_LOW";
/** Babylon's fog is thicker on PBR ground. The water's must match it, or the bed's edge would show. */
const PBR_FOG = "TERRAIN_WATER_PBR_FOG";
const STOCK_FOG = "!(color(?:\\.rgb)?= ?(?:vec4f\\()?mix\\((?:uniforms\\.)?vFogColor[^;]*;)";
/** Metres under the sea at which the abyss lies, as far as Babylon's fog is concerned. */
const ABYSS_DEPTH = 20;
/** Steps of the depth buffer by which water wins over ground. Any z-fighting is then on dry land, where the water has faded out. */
const DEPTH_BIAS = -4;

/** Far ground is too coarse to have a river's channel. So a river is raised by this share of its distance, which is about a pixel. */
const FAR_LIFT = 0.002;
const LIFTED_BEYOND = 80;

const VERTEX_PARTS = [WORLD_OFFSET, WATER_VIEW, WATER_FIELD, WAVE_SUM];
const FRAGMENT_PARTS = [WORLD_OFFSET, WATER_SURFACE];

/** What the material needs from the water that it draws. */
export interface WaterMaterialSource {
    readonly isLow: boolean;
    readonly isGroundPbr: boolean;
    readonly isPainted: boolean;
    /** Whether the shadows of nearby meshes can fall on the sea, for the active camera. */
    isSeaInCascades(mesh: AbstractMesh): boolean;
    bind(effect: Effect): void;
}

/** Triangles at the horizon are thinner than a pixel. Multisampling would extrapolate an ordinary varying to behind the camera. */
function varyings(isWgsl: boolean): string {
    const declare = (name: string, size: number): string =>
        isWgsl ? `centroid varying ${name}: vec${size}f;\n` : `centroid varying vec${size} ${name};\n`;
    return declare("vWaterPlace", 3) + declare("vWaterSwell", 4) + declare("vWaterFlow", 2);
}

function vertexCode(isWgsl: boolean): Record<string, string> {
    const vertex = isWgsl ? `vertexInputs.${WATER_ATTRIBUTE}` : WATER_ATTRIBUTE;
    const attribute = isWgsl ? `attribute ${WATER_ATTRIBUTE}: vec4f;` : `attribute vec4 ${WATER_ATTRIBUTE};`;
    const output = isWgsl ? "vertexOutputs." : "";
    const clip = isWgsl ? "vertexOutputs.position" : "gl_Position";
    const place = `
        #ifdef ${INLAND}
            ${output}vWaterFlow = (normalize(finalWorld[0].xyz) * ${vertex}.x + normalize(finalWorld[2].xyz) * ${vertex}.z).xz;
            ${output}vWaterSwell = vec4(0.0, 0.0, ${vertex}.yw);
            ${output}vWaterPlace = worldPos.xyz;
            vec3 cameraPlace = ${view(VIEW_ROW.centre)}.xwz + vec3(${view(VIEW_ROW.camera)}.x, 0.0, ${view(VIEW_ROW.camera)}.y);
            float lift = ${FAR_LIFT} * max(distance(cameraPlace, worldPos.xyz) - ${float(LIFTED_BEYOND)}, 0.0);
            worldPos += vec4(0.0, lift * min(6.0 * length(${vertex}.xz), 1.0), 0.0, 0.0);
        #else
            vec4 seaCentre = ${view(VIEW_ROW.centre)};
            vec2 seaPlace = seaCentre.xz + ${vertex}.xz;
            vec3 swell = vec3(0.0);
            float seaHeight = min(seaCentre.y, seaCentre.w) - ${float(ABYSS_DEPTH)};
        #ifdef ${SURFACE}
            // The fade follows the camera itself, and not the mesh, which moves in steps.
            vec2 fromCamera = ${vertex}.xz - ${view(VIEW_ROW.camera)}.xy;
            float waveShare = 1.0 - smoothstep(${float(WAVE_REACH / 2)}, ${float(WAVE_REACH)}, length(fromCamera));
            swell = waveShare * terrainWavesAt(${vertex}.xz, terrainSeaFieldAt(seaPlace + terrainWorldOffset().xz).x);
            seaHeight = seaCentre.y + swell.z;
        #endif
            worldPos = vec4(seaPlace.x, mix(seaHeight, seaCentre.w, ${vertex}.y), seaPlace.y, 1.0);
            ${output}vWaterFlow = vec2(0.0);
            ${output}vWaterSwell = vec4(swell, 1.0);
            ${output}vWaterPlace = worldPos.xyz;
        #endif\n`;
    // The sea goes on beyond the camera's far plane, and the abyss lies behind everything.
    const keepInView = `
        vec2 farPlane = ${view(VIEW_ROW.depth)}.xy;
        float farDepth = farPlane.x * ${clip}.w;
        #ifdef ${ABYSS}
            // A vertex beside or behind the camera keeps its own depth, so that the near plane can clip its triangles.
            farDepth = mix(${clip}.z, farDepth, step(0.02 * length(${clip}.xy), ${clip}.w));
        #else
            farDepth = farPlane.y * min(farPlane.y * farDepth, farPlane.y * ${clip}.z);
        #endif
        ${clip} = vec4(${clip}.xy, farDepth, ${clip}.w);
        #if defined(${ABYSS}) && defined(LOGARITHMICDEPTH)
            ${output}vFragmentDepth = 1.0e12;
        #endif\n`;
    return {
        CUSTOM_VERTEX_DEFINITIONS: `${attribute}\n` + varyings(isWgsl) + declareParts(VERTEX_PARTS, isWgsl),
        CUSTOM_VERTEX_UPDATE_WORLDPOS: toLanguage(place, isWgsl),
        CUSTOM_VERTEX_MAIN_END: toLanguage(keepInView, isWgsl),
    };
}

function fragmentCode(isWgsl: boolean): Record<string, string> {
    const input = isWgsl ? "fragmentInputs." : "";
    const eye = isWgsl ? "scene.vEyePosition.xyz" : "vEyePosition.xyz";
    // Derivatives must come before a clip plane's `discard`.
    const measure = `terrainMeasurePixel(${input}vPositionW.xz - ${view(VIEW_ROW.centre)}.xz);`;
    const shade = `
        float underClouds = 1.0;
        ${under(BEFORE_LIGHTING, "underClouds = surfaceSun;")}
        color = terrainWaterColor(${input}vWaterPlace, ${eye}, ${input}vWaterSwell, ${input}vWaterFlow, underClouds);
        color = vec4(${toGamma("color.rgb")}, color.a);`;
    const placeEffects = `
        surfacePosition = ${input}vWaterPlace + terrainWorldOffset();
        surfaceFromEye = ${input}vWaterPlace - ${eye};`;
    const fogged = `mix(${toLinear("$vFogColor")}, ${toLinear("color.rgb")}, pow(fog, 2.2))`;
    const pbrFog = toLanguage(`color = vec4(${toGamma(fogged)}, color.a);`, isWgsl);
    return {
        ...UPWARD_NORMAL,
        [STOCK_FOG]: `\n#ifdef ${PBR_FOG}\n${pbrFog}\n#else\n$1\n#endif\n`,
        CUSTOM_FRAGMENT_DEFINITIONS: varyings(isWgsl) + under(SURFACE, declareParts(FRAGMENT_PARTS, isWgsl)),
        CUSTOM_FRAGMENT_MAIN_BEGIN: under(SURFACE, toLanguage(measure, isWgsl)),
        CUSTOM_FRAGMENT_BEFORE_FOG: toLanguage(under(SURFACE, shade) + under(ANY_EFFECT, placeEffects), isWgsl),
    };
}

class WaterMaterialPlugin extends MaterialPluginBase {
    public constructor(
        material: Material,
        private readonly _source: WaterMaterialSource,
    ) {
        super(material, "TerrainWater", PRIORITY, {
            [SURFACE]: false,
            [INLAND]: false,
            [UNDERSIDE]: false,
            [ABYSS]: false,
            [NO_CASCADES]: false,
            [LOW]: false,
            [PBR_FOG]: false,
        });
        this.doNotSerialize = true;
        this.registerForExtraEvents = true;
        enablePlugin(this);
    }

    public override getClassName(): string {
        return "TerrainWaterPlugin";
    }

    public override isCompatible(): boolean {
        return true;
    }

    public override isReadyForSubMesh(): boolean {
        return this._source.isPainted;
    }

    public override prepareDefines(defines: MaterialDefines, _scene: Scene, mesh: AbstractMesh): void {
        const { kind } = mesh as WaterMesh;
        setDefine(defines, SURFACE, kind !== "abyss");
        setDefine(defines, INLAND, kind === "inland");
        setDefine(defines, UNDERSIDE, kind === "inland" || kind === "two-sided sea");
        setDefine(defines, ABYSS, kind === "abyss");
        setDefine(defines, NO_CASCADES, kind === "sea" && !this._source.isLow && !this._source.isSeaInCascades(mesh));
        setDefine(defines, PBR_FOG, this._source.isGroundPbr);
        setDefine(defines, LOW, this._source.isLow);
    }

    public override getAttributes(attributes: string[]): void {
        attributes.push(WATER_ATTRIBUTE);
    }

    public override getSamplers(samplers: string[]): void {
        samplers.push(...texturesOf(FRAGMENT_PARTS));
    }

    public override getUniforms(): { externalUniforms: string[] } {
        return { externalUniforms: uniformsOf([...VERTEX_PARTS, ...FRAGMENT_PARTS]) };
    }

    public override hardBindForSubMesh(_buffer: UniformBuffer, _scene: Scene, _engine: AbstractEngine, subMesh: SubMesh): void {
        this._source.bind(subMesh.effect!);
    }

    public override getCustomCode(shaderType: string, language?: ShaderLanguage): Record<string, string> {
        const isWgsl = language === ShaderLanguage.WGSL;
        return shaderType === "vertex" ? vertexCode(isWgsl) : fragmentCode(isWgsl);
    }
}

export class WaterMaterial extends StandardMaterial {
    public constructor(name: string, source: WaterMaterialSource, scene: Scene) {
        super(name, scene);
        this.disableLighting = true;
        this.backFaceCulling = false;
        this.transparencyMode = Material.MATERIAL_ALPHABLEND;
        this.zOffsetUnits = DEPTH_BIAS;
        markAsHelper(this);
        new WaterMaterialPlugin(this, source);
    }

    /** Its shader follows the preset and the shadows, even in a scene whose materials the host has frozen. */
    public override get isFrozen(): boolean {
        return false;
    }
}
