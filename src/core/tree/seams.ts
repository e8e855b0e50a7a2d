import type { ChunkProvider } from "./chunkProvider.js";
import type { Box } from "../box.js";
import type { ChunkNode } from "./chunkNode.js";

/**
 * Hides the cracks between levels, and refits the drawn bounds. A voxel chunk turns on its border faces. A heightfield chunk gets
 * skirts as deep as the widest gap to its current neighbours.
 * A depth fixed at build time would have to suit the coarsest possible neighbour, and would be overdrawn every frame.
 */
export function closeSeams(nodes: readonly ChunkNode[], roots: readonly ChunkNode[], provider: ChunkProvider): void {
    for (let index = 0; index < nodes.length; index++) {
        const node = nodes[index];
        if (!node.chunk) continue;
        node.drawnBounds.copyFrom(node.bounds);
        if (node.isSplit) {
            closeSeams(node.children!, roots, provider);
            for (const child of node.children!) node.drawnBounds.include(child.drawnBounds);
            continue;
        }
        if (node.chunk.data.borderStarts) node.chunk.setBorders(provider.bordersOf!(node));
        if (node.chunk.data.leastSkirt === 0) continue;
        const gap = Math.max(node.chunk.data.seamError + worstErrorBeside(node.bounds, roots), node.chunk.data.leastSkirt);
        // A change uploads vertices, so the depth has some slack both ways.
        if (gap > node.skirtDepth || gap * 4 < node.skirtDepth) {
            node.skirtDepth = gap * 1.25;
            node.chunk.setSkirtDepth(node.skirtDepth);
        }
        node.drawnBounds.minY -= node.skirtDepth;
    }
}

function worstErrorBeside(bounds: Box, nodes: readonly ChunkNode[]): number {
    let worst = 0;
    for (let index = 0; index < nodes.length; index++) {
        const node = nodes[index];
        if (!node.chunk || node.bounds === bounds || !node.bounds.touchesFromAbove(bounds)) continue;
        worst = Math.max(worst, node.isSplit ? worstErrorBeside(bounds, node.children!) : node.chunk.data.seamError);
    }
    return worst;
}
