// Material plugins do not reach Babylon's shadow shader. So a patched mesh casts with a copy of that shader, which has its patches.
import { ShaderStore } from "@babylonjs/core/Engines/shaderStore.js";
import type { ICustomShaderOptions, ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { patchesOf } from "./patchedMeshes.js";
import { codeOf, samplerNamesOf, uniformNamesOf, type BoundPatch, type ShaderPatch, type Stage } from "./shaderPatch.js";

/** The line of the shadow shader before which the code for each of a material's injection points goes. */
const ANCHORS: Record<string, string> = {
    CUSTOM_VERTEX_DEFINITIONS: "#define CUSTOM_VERTEX_DEFINITIONS",
    CUSTOM_VERTEX_UPDATE_POSITION: "#include<instancesVertex>",
    CUSTOM_VERTEX_UPDATE_WORLDPOS: "#include<shadowMapVertexNormalBias>",
    CUSTOM_FRAGMENT_DEFINITIONS: "#define CUSTOM_FRAGMENT_DEFINITIONS",
    CUSTOM_FRAGMENT_MAIN_BEGIN: "#include<clipPlaneFragment>",
    CUSTOM_FRAGMENT_BEFORE_LIGHTS: "#include<shadowMapFragment>",
};

const shadersByPatches = new WeakMap<readonly BoundPatch[], ICustomShaderOptions>();
/** For each generator that has been set up: the submesh that it is drawing, and the map that it had then. */
const states = new WeakMap<ShadowGenerator, { subMesh?: SubMesh; map?: unknown }>();

/** Makes a generator draw patched meshes with their patches. It changes nothing for other meshes. Call it before each use. */
export function patchShadows(generator: ShadowGenerator): void {
    if (!states.has(generator)) chooseShaders(generator);
    const state = states.get(generator)!;
    // Babylon drops a generator's observers whenever it makes a new map.
    if (state.map === generator.getShadowMap()) return;
    state.map = generator.getShadowMap();
    generator.onBeforeShadowMapRenderObservable.add((effect) => {
        const { subMesh } = state;
        state.subMesh = undefined;
        const patches = subMesh && patchesOf(subMesh.getMesh());
        for (let index = 0; patches && index < patches.length; index++) patches[index].bind(effect, subMesh!);
    });
}

/** Babylon calls `isReady` just before each draw, and that is where it reads `customShaderOptions`. */
function chooseShaders(generator: ShadowGenerator): void {
    const state: { subMesh?: SubMesh } = {};
    states.set(generator, state);
    const isReady = generator.isReady.bind(generator);
    generator.isReady = (subMesh, useInstances, isTransparent): boolean => {
        const patches = patchesOf(subMesh.getMesh());
        state.subMesh = patches && subMesh;
        if (!patches) return isReady(subMesh, useInstances, isTransparent);
        const shader = shaderFor(patches, generator.shaderLanguage);
        if (!shader) return false;
        const hostShader = generator.customShaderOptions;
        generator.customShaderOptions = shader;
        const result = isReady(subMesh, useInstances, isTransparent);
        generator.customShaderOptions = hostShader;
        return result;
    };
}

/** Returns `undefined` until Babylon has loaded its own shader. */
function shaderFor(bound: readonly BoundPatch[], language: ShaderLanguage): ICustomShaderOptions | undefined {
    if (shadersByPatches.has(bound)) return shadersByPatches.get(bound);
    const { shadowMapVertexShader, shadowMapPixelShader } = ShaderStore.GetShadersStore(language);
    if (!shadowMapVertexShader || !shadowMapPixelShader) return undefined;
    const patches = bound.map(({ patch }) => patch);
    const isWgsl = language === ShaderLanguage.WGSL;
    const sources = {
        vertexToken: "terrainScatterShadow",
        fragmentToken: "terrainScatterShadow",
        vertexSource: inject(shadowMapVertexShader, patches, "vertex", isWgsl),
        fragmentSource: inject(shadowMapPixelShader, patches, "fragment", isWgsl),
    };
    const shader = {
        // The name goes straight to `createEffect`, which also takes sources.
        shaderName: sources as unknown as string,
        defines: patches.map(({ name }) => `#define ${name}`),
        attributes: patches.flatMap(({ attributes = [] }) => attributes),
        uniforms: patches.flatMap(uniformNamesOf),
        samplers: patches.flatMap(samplerNamesOf),
    };
    shadersByPatches.set(bound, shader);
    return shader;
}

function inject(source: string, patches: readonly ShaderPatch[], stage: Stage, isWgsl: boolean): string {
    let patched = source;
    for (const patch of patches) {
        for (const [point, code] of Object.entries(codeOf(patch, stage, "shadow", isWgsl))) {
            patched = patched.replace(ANCHORS[point], (anchor) => code + anchor);
        }
    }
    return patched;
}
