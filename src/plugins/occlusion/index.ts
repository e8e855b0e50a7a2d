// Baked occlusion for ordinary meshes: "babylon-terrain-system/plugins/occlusion".
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { VertexOcclusionOptions } from "./occlusionOptions.js";

export type { VertexOcclusionOptions };

/**
 * Darkens a prop's vertex colours where the prop itself, or the ground, hides the light. The work is done in a worker. Baking
 * again replaces the last bake. If it rejects, nothing has changed.
 * @param mesh A mesh or a transform node, or an array of them. They and their descendants shade each other.
 * @param options The ground that the prop stands on. Default: none, or level ground for a model that is being scattered.
 */
export async function BakeVertexOcclusionAsync(
    mesh: TransformNode | readonly TransformNode[],
    options?: VertexOcclusionOptions,
): Promise<void> {
    return (await import("./bakeProp.js")).bakePropAsync(mesh, options);
}
