import type { GroundChangeKind } from "../groundChange.js";
import type { Listeners } from "../listeners.js";
import type { Extent } from "../box.js";
import type { ChunkData } from "./chunkData.js";
import type { ChunkNode } from "./chunkNode.js";
import type { Point } from "../point.js";

export type NodeTest = (node: ChunkNode) => boolean;

/** Makes the nodes of a ground's chunk tree, and builds their chunks. */
export interface ChunkProvider {
    /** Metres from a camera beyond which nothing is drawn. */
    readonly viewDistance: number;
    /** The number of builds that keeps its workers busy. */
    readonly concurrency: number;
    /** A node's error is known, and its children can be made, before it is built. Otherwise they wait for that build. */
    readonly knowsErrors?: boolean;
    /** Some chunks are seen from both sides, so no faces may be culled. */
    readonly isDoubleSided?: boolean;
    /** Reports built nodes that need building again, but not at once: for example, to bake occlusion after an edit. */
    readonly outdated?: Listeners<NodeTest>;
    /** True while it has something left to report through `outdated`. */
    readonly isBusy?: boolean;
    /** The roots to hold for viewers at these points. It is the same array for as long as they do not change. */
    rootsAround(viewers: readonly Point[]): readonly ChunkNode[];
    /** New nodes for the children of a built node that is no leaf. Until they are built, their errors must not be too high. */
    childrenOf(node: ChunkNode): ChunkNode[];
    /** If the node `wantsDraft`, the result may be one. */
    buildAsync(node: ChunkNode, signal: AbortSignal): Promise<ChunkData>;
    /** Only where a draft can be empty, and is made at once. It takes the place of an ancestor that is no longer drawn. */
    emptyDraftOf?(node: ChunkNode): ChunkData;
    /** Whether a draft's descendants are so slow to come that its full chunk should be shown meanwhile. */
    needsStandIn?(node: ChunkNode): boolean;
    /** Only where chunks have border faces: a bit for each group that a chosen node needs, to meet other levels. */
    bordersOf?(node: ChunkNode): number;
    /** True if a node's chunk has soils baked into it, and so must be built again when they change. */
    dependsOnSoils(node: ChunkNode): boolean;
    /** Notes a change of shape or paint in one box, and returns the test for the nodes that must be built again at once. */
    markChanged(kind: GroundChangeKind, box: Extent, rise?: number): NodeTest;
}
