// Moving one point of a road can change kilometres of it, of which a camera sees little. So only the chunks in view are rebuilt at
// once. The others follow when a camera turns to them, or in the full builds that start when the edits have rested.
import type { ChunkNode } from "../../../core/tree/chunkNode.js";
import type { ChunkTree } from "../../../core/tree/chunkTree.js";
import type { View } from "../../../core/tree/view.js";

/** Other edits may go on without a rest. They end the waiting once the features have been still for this many milliseconds. */
const STILL_MS = 1000;

export class UnseenChunks {
    private _changedAt = -Infinity;

    public constructor(private readonly _tree: ChunkTree) {}

    /** Call it just before the features change the ground. */
    public startWaiting(): void {
        this._changedAt = performance.now();
        this._tree.chooseUrgent = chooseSeen;
    }

    /** Call it after every change to the ground. */
    public endWaitingIfStill(): void {
        if (performance.now() > this._changedAt + STILL_MS) this._tree.chooseUrgent = undefined;
    }
}

function chooseSeen(nodes: ChunkNode[], views: readonly View[]): ChunkNode[] {
    const seen: ChunkNode[] = [];
    for (const node of nodes) {
        if (views.some(({ frustum }) => frustum.distanceBeside(node.bounds) === 0)) seen.push(node);
        else if (!node.isSplit && node.built.triangles < node.wanted.triangles) deepenSkirts(node);
    }
    return seen;
}

/** Old triangles now border on new ones. Deep skirts on both sides close that seam, in case a camera turns to it. */
function deepenSkirts({ bounds, chunk }: ChunkNode): void {
    const { data } = chunk!;
    data.seamError = Math.max(data.seamError, bounds.maxY - bounds.minY, bounds.maxX - bounds.minX);
}
