// Runs the surface effects in a node material, round each of the terrain's light blocks.
import { ShaderStore } from "@babylonjs/core/Engines/shaderStore.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { ShaderWriter } from "../../babylon/shaderWriter.js";
import { AFTER_SHADOW, OUR_LOOP, type LightBlockLike } from "../../material/blocks/lightLoop.js";
import { valueOf, type Port } from "../../material/blocks/ports.js";
import { TerrainLightBlock } from "../../material/blocks/terrainLightBlock.js";
import { IMAGE_PROCESSING, TerrainPbrBlock } from "../../material/blocks/terrainPbrBlock.js";
import { AFTER_LIGHTING, ANY_EFFECT, BEFORE_LIGHTING, toGamma, toLinear, under, type EffectCode } from "./effectCode.js";
import { ADD_AMBIENT, FINISH_PBR, tintLight } from "./lightHooks.js";

const LOOP_WITH_EFFECTS = "terrainLightFragmentWithEffects";

/** An input of a light block that the effects can change. */
interface ChangedInput {
    port: Port;
    type: "float" | "vec3";
    /** Its value before and after the effects have run. */
    before: string;
    after: string;
}

export function hasLightBlock(graph: NodeMaterial): boolean {
    return graph.attachedBlocks.some((block) => block instanceof TerrainLightBlock || block instanceof TerrainPbrBlock);
}

/** Writes the effects' code before and after what `build` writes for a light block, in the fragment stage. */
export function buildWithEffects(
    block: LightBlockLike,
    state: NodeMaterialBuildState,
    build: () => void,
    code: EffectCode,
): void {
    const shader = new ShaderWriter(state);
    shader.declared(code.uniforms, code.textures, "", code.declarations(shader.isWgsl));
    const start = state.compilationString.length;
    if (block instanceof TerrainPbrBlock) buildPbr(block, shader, build);
    else if (block instanceof TerrainLightBlock) buildLambert(block, shader, build);
    scaleLights(state, start);
}

function buildLambert(block: TerrainLightBlock, shader: ShaderWriter, build: () => void): void {
    const albedo = valueOf(block.diffuseColor, "vec3(1.0)");
    const normal = `${valueOf(block.worldNormal)}.xyz`;
    runBeforeLighting(block, shader, albedo, normal);
    buildWithInputs(shader, build, [
        { port: block.diffuseColor, type: "vec3", before: albedo, after: "terrainSurfaceAlbedo()" },
        { port: block.worldNormal, type: "vec3", before: normal, after: "surfaceNormal" },
        { port: block.terrainInputs.occlusion, type: "float", before: openSkyOf(block), after: "surfaceSky" },
    ]);
    const color = block.diffuseOutput.associatedVariableName;
    shader.code(under(AFTER_LIGHTING, `${color} = ${toGamma(`terrainAfterLighting(${toLinear(color)})`)};`));
}

function buildPbr(block: TerrainPbrBlock, shader: ShaderWriter, build: () => void): void {
    const albedo = valueOf(block.baseColor, "vec3(1.0)");
    const normal = `${valueOf(block.perturbedNormal, varyingOf(block.worldNormal, block, shader))}.xyz`;
    const roughness = valueOf(block.roughness);
    runBeforeLighting(block, shader, toGamma(albedo), normal);
    buildWithInputs(shader, build, [
        { port: block.baseColor, type: "vec3", before: albedo, after: toLinear("terrainSurfaceAlbedo()") },
        { port: block.perturbedNormal, type: "vec3", before: normal, after: "surfaceNormal" },
        { port: block.roughness, type: "float", before: roughness, after: `${roughness} * surfaceRoughness` },
        { port: block.terrainInputs.occlusion, type: "float", before: openSkyOf(block), after: "surfaceSky" },
    ]);
    const after = "finalColor = vec4(terrainAfterLighting(finalColor.rgb), finalColor.a);";
    shader.codeBefore(IMAGE_PROCESSING, under(AFTER_LIGHTING, FINISH_PBR + after));
}

/** An input that the block normally reads in the vertex stage, and hands on as a varying. */
function varyingOf(port: Port, block: TerrainLightBlock | TerrainPbrBlock, shader: ShaderWriter): string {
    if (block.generateOnlyFragmentCode) return valueOf(port);
    return `${shader.isWgsl ? "fragmentInputs." : ""}v_${valueOf(port)}`;
}

function openSkyOf(block: LightBlockLike): string {
    return valueOf(block.terrainInputs.occlusion, "1.0");
}

function runBeforeLighting(
    block: TerrainLightBlock | TerrainPbrBlock,
    shader: ShaderWriter,
    albedo: string,
    normal: string,
): void {
    const place = `${varyingOf(block.worldPosition, block, shader)}.xyz`;
    const eye = valueOf(block.cameraPosition);
    const call = `terrainBeforeLighting(${place}, ${eye}, ${albedo}, normalize(${normal}), ${openSkyOf(block)});`;
    shader.code(under(ANY_EFFECT, call));
}

/** Copies each input into a variable that the effects can change, and makes the block read that while it is built. */
function buildWithInputs(shader: ShaderWriter, build: () => void, inputs: ChangedInput[]): void {
    for (const { port, type, before, after } of inputs) {
        const variable = shader.freeName("affected");
        shader.code(`${type} ${variable} = ${before};${under(BEFORE_LIGHTING, `${variable} = ${after};`)}`);
        Object.defineProperty(port, "associatedVariableName", { value: variable, configurable: true });
    }
    try {
        build();
    } finally {
        for (const { port } of inputs) Reflect.deleteProperty(port, "associatedVariableName");
    }
}

/** Applies the effects' changes to the lights in the light loop that was written after `start`. */
function scaleLights(state: NodeMaterialBuildState, start: number): void {
    const store = ShaderStore.GetIncludesShadersStore(state.shaderLanguage);
    const written = state.compilationString.slice(start);
    if (!written.includes(`#include<${OUR_LOOP}>`)) return;
    store[LOOP_WITH_EFFECTS] ??= store[OUR_LOOP].replace(AFTER_SHADOW, tintLight("{X}") + AFTER_SHADOW);
    const changed = written.replace(`#include<${OUR_LOOP}>`, `${ADD_AMBIENT}#include<${LOOP_WITH_EFFECTS}>`);
    state.compilationString = state.compilationString.slice(0, start) + changed;
}
