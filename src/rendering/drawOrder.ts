// Babylon draws the opaque meshes of one material in the order in which they were made, which for chunks is roughly
// far to near: the worst for the GPU's early depth test. Its only public remedy would replace the host's own sorting.
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { opaqueQueueOf } from "../babylon/renderQueues.js";
import type { ChunkNode } from "../core/tree/chunkNode.js";
import { ChunkMesh } from "./chunkMesh.js";
import { layersOf } from "../scene/layers.js";

const nodeOf = (subMesh: SubMesh): ChunkNode => (subMesh.getMesh() as ChunkMesh).node;
export const nearestFirst = (a: ChunkNode, b: ChunkNode): number => a.distance - b.distance || 0;

/** Sorts a terrain's chunks from near to far, among the slots that they hold in a camera's queue. Nothing else moves. */
export function sortChunks(terrain: TransformNode): void {
    const queue = opaqueQueueOf(terrain.getScene(), layersOf(terrain).renderingGroupId);
    const slots: number[] = [];
    for (let slot = 0; slot < queue.length; slot++) {
        const mesh = queue.data[slot].getMesh();
        if (mesh instanceof ChunkMesh && mesh.parent === terrain) slots.push(slot);
    }
    const sorted = slots.map((slot) => queue.data[slot]).sort((a, b) => nearestFirst(nodeOf(a), nodeOf(b)));
    for (let index = 0; index < slots.length; index++) queue.data[slots[index]] = sorted[index];
}
