import type { ChunkNode } from "./chunkNode.js";
import { OUTSIDE, type Frustum } from "./frustum.js";
import type { NodeList } from "./nodeList.js";

/** Adds to `result` the chosen nodes under `nodes` that touch the frustum, testing only the planes in `mask`. */
export function cull(nodes: readonly ChunkNode[], frustum: Frustum, mask: number, result: NodeList): void {
    for (let index = 0; index < nodes.length; index++) {
        const node = nodes[index];
        if (!node.chunk) continue;
        const straddled = mask === 0 ? 0 : frustum.classify(node.drawnBounds, mask);
        if (straddled === OUTSIDE) continue;
        if (node.isSplit) cull(node.children!, frustum, straddled, result);
        else result.push(node);
    }
}
