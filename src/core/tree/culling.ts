import type { ChunkNode } from "./chunkNode.js";
import { OUTSIDE, type Frustum } from "./frustum.js";
import type { Horizon } from "./horizon.js";
import type { NodeList } from "./nodeList.js";

/**
 * Adds to `result` the chosen nodes under `nodes` that touch the frustum, testing only the planes in `mask`.
 * With a horizon, they are added from near to far, and those that it hides are left out.
 */
export function cull(nodes: readonly ChunkNode[], frustum: Frustum, mask: number, result: NodeList, horizon?: Horizon): void {
    if (horizon) for (let index = 0; index < nodes.length; index++) horizon.rank(nodes[index]);
    for (let index = 0; index < nodes.length; index++) {
        const node = horizon ? takeNearest(nodes) : nodes[index];
        // Nodes beyond the view distance are never refined, so their merged blocks would look huge.
        if (!node.chunk || (node.blockSize > 0 && node.distance === Infinity)) continue;
        const straddled = mask === 0 ? 0 : frustum.classify(node.drawnBounds, mask);
        if (straddled === OUTSIDE) continue;
        if (node.isSplit) cull(node.children!, frustum, straddled, result, horizon);
        else if (!horizon?.hides(node)) result.push(node);
    }
}

/** One step of a selection sort, which allocates nothing. */
function takeNearest(nodes: readonly ChunkNode[]): ChunkNode {
    let nearest = nodes[0];
    for (let index = 1; index < nodes.length; index++) if (nodes[index].rank < nearest.rank) nearest = nodes[index];
    nearest.rank = Infinity;
    return nearest;
}
