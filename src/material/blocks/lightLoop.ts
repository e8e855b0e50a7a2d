// Babylon's light blocks sum all lights, and have no input that dims just one. So ours run a copy of its light loop in
// which the sun and the sky are scaled by variables. It depends on the text of that include, and says so if the text has changed.
import { ShaderStore } from "@babylonjs/core/Engines/shaderStore.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { TerrainError } from "../../core/terrainError.js";
import { ShaderWriter } from "../../babylon/shaderWriter.js";
import { addInput, PortType, valueOf, type Port } from "./ports.js";
import { TerrainShadowBlock } from "./terrainShadowBlock.js";

const STOCK = "lightFragment";
export const OUR_LOOP = "terrainLightFragment";
export const AFTER_SHADOW = "aggShadow+=shadow;";
const SKY_LIGHT = "computeHemisphericLighting(viewDirectionW,normalW,";

export interface LightInputs {
    /** Scales the terrain's sun, and no other light. */
    sunLight: Port;
    /** Scales hemispheric lights. */
    occlusion: Port;
    /** The world direction that hemispheric light is gathered from, in place of the normal. */
    ambientNormal: Port;
}

export interface LightBlockLike {
    readonly terrainInputs: LightInputs;
}

/** Code that a plugin puts round the light blocks of a scene's graphs. It must call `build`. */
export const lightExtensions = new WeakMap<
    Scene,
    (block: LightBlockLike, state: NodeMaterialBuildState, build: () => void) => void
>();

export function addLightInputs(block: Parameters<typeof addInput>[0]): LightInputs {
    return {
        sunLight: addInput(block, "sunLight", PortType.Float, true),
        occlusion: addInput(block, "occlusion", PortType.Float, true),
        ambientNormal: addInput(block, "ambientNormal", PortType.Vector3, true),
    };
}

/** Call after the stock block has set its defines. Each shadow block of the graph then takes over the sun's shadow from Babylon. */
export function overruleDefines(defines: NodeMaterialDefines, material: NodeMaterial, mesh: AbstractMesh | undefined): void {
    const { attachedBlocks } = material;
    for (let index = 0; mesh && index < attachedBlocks.length; index++) {
        const block = attachedBlocks[index];
        if (block instanceof TerrainShadowBlock) block.overruleDefines(defines, mesh);
    }
}

/** Writes a light block's code. `buildStock` writes what Babylon's own block would. */
export function buildLights(block: LightBlockLike, state: NodeMaterialBuildState, buildStock: () => void): void {
    const build = (): void => buildWithOurLoop(state, block.terrainInputs, buildStock);
    const extend = lightExtensions.get(state.sharedData.scene);
    if (extend) extend(block, state, build);
    else build();
}

/** Runs `buildStock`, and swaps the loop that it wrote for ours. */
function buildWithOurLoop(state: NodeMaterialBuildState, inputs: LightInputs, buildStock: () => void): void {
    const start = state.compilationString.length;
    buildStock();
    const written = state.compilationString.slice(start);
    if (!written.includes(`#include<${STOCK}>`)) return;

    const store = ShaderStore.GetIncludesShadersStore(state.shaderLanguage);
    const stock = store[STOCK];
    if (!stock.includes(AFTER_SHADOW) || !stock.includes(SKY_LIGHT))
        throw new TerrainError("This version of Babylon has a light loop that the terrain does not know.");
    const scaling = `\n#ifdef HEMILIGHT{X}\nshadow*=terrainOcclusion;\n#endif\n#ifdef TERRAIN_SUN{X}\nshadow*=terrainSunLight;\n#endif\n`;
    store[OUR_LOOP] ??= stock
        .replace(AFTER_SHADOW, scaling + AFTER_SHADOW)
        .replace(SKY_LIGHT, SKY_LIGHT.replace("normalW", "terrainAmbientNormal"));

    const [before, after] = written.split(`#include<${STOCK}>`);
    state.compilationString = state.compilationString.slice(0, start) + before;
    new ShaderWriter(state).code(`
        float terrainSunLight = ${valueOf(inputs.sunLight, "1.0")};
        float terrainOcclusion = ${valueOf(inputs.occlusion, "1.0")};
        vec3 terrainAmbientNormal = normalize(${valueOf(inputs.ambientNormal, "normalW")});`);
    state.compilationString += `#include<${OUR_LOOP}>${after}`;
}
