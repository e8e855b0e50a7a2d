import type { Extent } from "../../box.js";
import type { HeldPieces } from "../../heldPieces.js";
import type { Bvh } from "../bvh.js";
import type { Leaf } from "./leaf.js";

/** The pieces of an exact surface, by number, as queries read them. They come from a mesh's hierarchy or from a grid. */
export interface LeafSet {
    readonly count: number;
    /** A hierarchy over the leaves, with one of them in each of its own leaves. */
    readonly bvh: Bvh;
    /** Colliders and scatter look for ground only within these. */
    readonly bounds: Extent;
    /** Metres across a typical leaf, seen from above. */
    readonly typicalWidth: number;
    /** Metres along a collider tile that suits the size of the triangles. */
    readonly tileWidth: number;
    /** Set only if the leaves are streamed. */
    readonly held?: HeldPieces<Leaf>;
    boundsOf(index: number): Extent;
    /** Returns undefined while a streamed leaf is not loaded. */
    get(index: number): Leaf | undefined;
    isExact(index: number): boolean;
    touching(box: Extent): number[];
    /** Loads a leaf whether or not it is held. */
    loadCachedAsync(index: number): Promise<Leaf>;
    /** Only for a mesh that can be sculpted. It takes up the new shape of some leaves, each of which may come with its BVH. */
    replace?(changed: Map<number, Bvh | undefined>): void;
    dispose(): void;
}

/** The infinitely tall box over a rectangle. */
export function columnOver(x: number, z: number, width: number, depth: number): Extent {
    return { minX: x, minY: -Infinity, minZ: z, maxX: x + width, maxY: Infinity, maxZ: z + depth };
}
