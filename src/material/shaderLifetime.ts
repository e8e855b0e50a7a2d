import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";

/** Graphs with the same code share their shaders, as two terrains in one engine do. */
const users = new WeakMap<Effect, Set<NodeMaterial>>();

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
        observer.remove();
        for (const effect of isGone ? effects : []) {
            const graphs = users.get(effect)!;
            graphs.delete(graph);
            if (graphs.size > 0) continue;
            effect.dispose(true);
            // On WebGPU, Babylon would keep the shader's uniform buffers, and its source in their name.
            if (effect.getEngine().isWebGPU) effect.getPipelineContext()?.dispose();
        }
    };
}
