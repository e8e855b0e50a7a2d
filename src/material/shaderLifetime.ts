import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";

/** Graphs with the same code share their shaders, as two terrains in one engine do. */
const users = new WeakMap<Effect, Set<NodeMaterial>>();

const watched = new WeakMap<AbstractEngine, Set<Effect>>();

/** On WebGPU, Babylon would keep a disposed shader's uniform buffers, and its source in their name. */
function freeUniforms(effect: Effect): void {
    if (effect.getEngine().isWebGPU) effect.getPipelineContext()?.dispose();
}

/** For a shader that Babylon disposes in its own time. Whenever a new one comes, those that have gone are freed in full. */
export function watchShader(effect: Effect): void {
    const engine = effect.getEngine();
    if (!engine.isWebGPU) return;
    const effects = watched.get(engine) ?? new Set();
    if (effects.has(effect)) return;
    for (const old of effects) if (old.isDisposed && effects.delete(old)) freeUniforms(old);
    watched.set(engine, effects.add(effect));
}

/**
 * Babylon counts a use of a shader each time a mesh's defines are refreshed, and so would never free ours. This notes the
 * shaders of a graph, and returns the call that stops. With `isGone`, that frees those which no other noted graph has used.
 */
export function trackShaders(graph: NodeMaterial): (isGone: boolean) => void {
    const effects = new Set<Effect>();
    const observer = graph.onEffectCreatedObservable.add(({ effect }) => {
        effects.add(effect);
        users.set(effect, (users.get(effect) ?? new Set()).add(graph));
    });
    return (isGone) => {
        observer.remove(true);
        for (const effect of isGone ? effects : []) {
            const graphs = users.get(effect)!;
            graphs.delete(graph);
            if (graphs.size > 0) continue;
            effect.dispose(true);
            freeUniforms(effect);
        }
    };
}
