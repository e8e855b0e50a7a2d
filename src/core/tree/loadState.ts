import type { ChunkData } from "./chunkData.js";

/**
 * Counters of the changes to a node. A chunk is out of date where the counters that it was built from are behind the node's.
 * There are three, since the urgent rebuild after an edit can renew a node's pages and leave its triangles and occlusion old.
 */
export interface Revisions {
    /** Rises with every edit that touches the node. Any build catches up with it. */
    edit: number;
    /** Rises when an edit changes a heightfield's heights. An urgent rebuild catches up only if the triangles are being drawn. */
    triangles: number;
    /** Rises when the node needs a full build, such as for new soil rules. No urgent rebuild catches up with it. */
    full: number;
}

interface Build {
    /** What the new chunk will be up to date with. */
    readonly target: Readonly<Revisions>;
    /** It follows an edit, runs ahead of all other builds, and is swapped in together with its neighbours. */
    readonly isUrgent: boolean;
    readonly request: AbortController;
}

/** How far a node's next chunk has got. A built one waits to be uploaded. The old chunk, if any, is drawn in every state. */
export type Load =
    | { readonly state: "idle" | "failed" }
    | (Build & { readonly state: "building" })
    | (Build & { readonly state: "built"; readonly data: ChunkData });

export const IDLE: Load = { state: "idle" };
export const FAILED: Load = { state: "failed" };
