import type { Extent } from "../box.js";
import { ChunkNode } from "../tree/chunkNode.js";
import type { Square } from "./lattice.js";
import type { PageKind } from "./pageGrid.js";

/** A node of a heightfield's quadtree. */
export class QuadNode extends ChunkNode {
    /** The boxes of the edits that its page does not show yet. */
    public unbaked: Extent[] = [];

    public constructor(
        parent: QuadNode | undefined,
        public readonly square: Square,
    ) {
        super(parent);
    }

    public get pageKind(): PageKind | undefined {
        return this.isFarOnly ? "surface" : this.wantsSoil ? "soil" : undefined;
    }
}
