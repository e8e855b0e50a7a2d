// The internal members of materials and their compiled shaders.
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { InternalTexture } from "@babylonjs/core/Materials/Textures/internalTexture.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";

/** The key under which a serialized material holds its exposure and tone mapping. */
export const IMAGE_PROCESSING_KEY = "_imageProcessingConfiguration";

/** The code of both stages after Babylon has processed it, or "" until it has. */
export function processedCodeOf(effect: Effect): string {
    return effect._fragmentSourceCode && effect._vertexSourceCode + effect._fragmentSourceCode;
}

/** Binds a texture that has no `Texture` object, such as that of a bare render target. */
export function bindInternalTexture(effect: Effect, name: string, texture: InternalTexture | null): void {
    effect._bindTexture(name, texture);
}

/** Call before making a texture while a draw is being set up. WebGL would otherwise unbind the texture that was set last. */
export function useSpareTextureUnit(engine: AbstractEngine): void {
    engine["_activeChannel"] = engine.getCaps().maxCombinedTexturesImageUnits - 1;
}

/** Makes a shader look like one that did not compile, so that nobody who asks for its error goes on waiting. */
export function markFailed(effect: Effect, reason: string): void {
    effect["_compilationError"] = reason;
    effect["_allFallbacksProcessed"] = true;
}

/** Keeps the engine from waiting for a shader to be ready. It stays in the cache, or it would be made again in every frame. */
export function stopWaitingFor(effect: Effect): void {
    const cache = effect.getEngine()["_compiledEffects"];
    if (effect.key in cache) Object.defineProperty(cache, effect.key, { enumerable: false });
}

/** The blocks that a built graph asks to set each mesh's defines. Each build makes a new list. */
export function blocksWithDefinesOf(graph: NodeMaterial | undefined): object[] | undefined {
    return graph?.["_sharedData"]?.blocksWithDefines;
}

/** Adds a plugin that was constructed without being added. */
export function addPlugin(material: Material, plugin: MaterialPluginBase): void {
    material.pluginManager!._addPlugin(plugin);
}

/** Switches on a plugin that was constructed switched off. */
export function enablePlugin(plugin: MaterialPluginBase): void {
    plugin["_enable"](true);
}

/** Takes a plugin off a material, for which Babylon has no method. */
export function removePlugin(material: Material, plugin: MaterialPluginBase): void {
    const manager = material.pluginManager;
    for (const list of ["_plugins", "_activePlugins", "_activePluginsForExtraEvents"] as const)
        if (manager) manager[list] = manager[list].filter((other) => other !== plugin);
    material.resetDrawCache();
}
