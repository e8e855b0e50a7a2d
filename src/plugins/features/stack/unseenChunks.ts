// Moving one point of a road can change kilometres of it, of which a camera sees little. So only the chunks and texels in view are
// rebuilt at once. The others follow when a camera turns to them, or when the edits have rested.
import type { Extent } from "../../../core/box.js";
import type { QuadNode } from "../../../core/heightfield/quadNode.js";
import type { ChunkNode } from "../../../core/tree/chunkNode.js";
import type { View } from "../../../core/tree/view.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { bySquare, isInView, showsInView } from "./unseenTexels.js";

/** Other edits may go on without a rest. They end the waiting once the features have been still for this many milliseconds. */
const STILL_MS = 1000;

/** The changes that have been left out of a page. */
interface Unbaked {
    boxes: Extent[];
    /** The node's `wanted.full` at the time. Any later full build bakes them. */
    full: number;
}

export class UnseenChunks {
    private readonly _unbaked = new Map<QuadNode, Unbaked>();
    private _changedAt = -Infinity;

    public constructor(private readonly _context: TerrainContext) {}

    /** The pages that have changes left out. */
    public get pending(): number {
        return this._unbaked.size;
    }

    /** Call it just before the features change the ground. */
    public startWaiting(): void {
        this._changedAt = performance.now();
        this._context.renderer.tree.chooseUrgent = (nodes, views) => this._chooseSeen(nodes as QuadNode[], views);
    }

    /** Call it after every change to the ground. */
    public endWaitingIfStill(): void {
        if (performance.now() > this._changedAt + STILL_MS) this._context.renderer.tree.chooseUrgent = undefined;
    }

    /** Call it once a frame. It gives pages back the changes that can wait no longer. */
    public update(): void {
        if (this._unbaked.size === 0) return;
        const { renderer, ground } = this._context;
        const isWaiting = renderer.tree.chooseUrgent !== undefined;
        for (const [node, { boxes, full }] of this._unbaked) {
            if (!ground.chunks.isBusy && node.wanted.full === full) node.wanted.full++;
            if (!node.chunk || node.wanted.full > full) {
                this._unbaked.delete(node);
            } else if (!isWaiting || boxes.some((box) => showsInView(node, box, renderer.cameras.views))) {
                this._unbaked.delete(node);
                node.unbaked.push(...boxes);
                node.wanted.edit++;
            }
        }
    }

    private _chooseSeen(nodes: QuadNode[], views: readonly View[]): ChunkNode[] {
        const seen: QuadNode[] = [];
        for (const node of nodes) {
            if (isInView(node.bounds, views)) seen.push(node);
            else if (!node.isSplit && node.built.triangles < node.wanted.triangles) deepenSkirts(node);
        }
        for (const node of seen) if (node.pageKind) this._leaveOutUnseenTexels(node, views);
        return seen;
    }

    private _leaveOutUnseenTexels(node: QuadNode, views: readonly View[]): void {
        const changed = [...node.unbaked, ...(this._unbaked.get(node)?.boxes ?? [])];
        const unseen: Extent[] = [];
        node.unbaked = [];
        for (const box of bySquare(node, changed)) (showsInView(node, box, views) ? node.unbaked : unseen).push(box);
        if (unseen.length > 0) this._unbaked.set(node, { boxes: unseen, full: node.wanted.full });
        else this._unbaked.delete(node);
    }
}

/** Old triangles now border on new ones. Deep skirts on both sides close that seam, in case a camera turns to it. */
function deepenSkirts({ bounds, chunk }: ChunkNode): void {
    const { data } = chunk!;
    data.seamError = Math.max(data.seamError, bounds.maxY - bounds.minY, bounds.maxX - bounds.minX);
}
