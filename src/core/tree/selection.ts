import type { ChunkNode } from "./chunkNode.js";
import { NodeList } from "./nodeList.js";
import type { Point } from "../point.js";
import type { View } from "./view.js";

/** A split node merges only when its urgency falls below this, so that a camera at the threshold causes no flicker. */
const MERGE_BELOW = 0.88;
/** Merged children stay on the GPU until the urgency falls below this. */
const PRUNE_BELOW = 0.35;
/** They also go when no turn of a camera would raise the urgency to this, unless they are a mesh's, which may be downloads. */
const PRUNE_IF_FACED_BELOW = 0.6;
/** Voxel chunks take more memory for the same view, so they are freed sooner. */
const PRUNE_BLOCKS_BELOW = 0.45;
/** Nodes in a camera's frustum load as if they were this many times more urgent. */
const PRIORITY_IN_VIEW = 4;
/** Soil pages load from this multiple of the near range, so that they are ready before they are seen. */
const NEAR_PREFETCH = 1.1;
/** The focal length of an ordinary lens, in viewport heights. Ground outside the frustum gets no more detail than through this. */
export const ORDINARY_LENS = 1.6;
/** Detail falls with the angle from the frustum, down to this fraction. That keeps an endless world within the default budget. */
const DETAIL_BEHIND = 0.35;
/** The limit on a texel's pixels grows with the square root of the viewport's height over this, so memory follows height and not area. */
const REFERENCE_HEIGHT = 1080;

export interface SelectionCriteria {
    pixelError: number;
    /** Pixels that a page's texel may cover in a viewport of the reference height. */
    texelPixels: number;
    /** Pixels that a merged block may cover. */
    blockPixels: number;
    /** World metres within which ground is shaded in full detail. */
    nearRange: number;
    /** Metres, in the terrain's space, beyond which nothing is drawn. */
    viewDistance: number;
    /** World metres for each metre along the terrain's axes. */
    scale: Point;
}

/** Chooses, once a frame and for all cameras, the set of resident nodes that covers the ground exactly once. */
export class Selection {
    /** The chosen nodes. */
    public readonly chosen = new NodeList();
    /** Chosen nodes that are too coarse, and whose children are not all drawable yet. */
    public readonly tooCoarse = new NodeList();
    /** Chosen nodes with children that will not be needed soon. */
    public readonly prunable = new NodeList();
    /** Chosen nodes, and ancestors of theirs, that need a full rebuild. */
    public readonly stale = new NodeList();
    /** Chosen nodes, and ancestors of theirs, that an edit has touched. */
    public readonly edited = new NodeList();
    /** Counts the runs; a node is chosen if its `selectedAt` equals this. */
    public stamp = 0;
    private _views: readonly View[] = [];

    public constructor(public readonly criteria: SelectionCriteria) {}

    public run(roots: readonly ChunkNode[], views: readonly View[]): void {
        this.stamp++;
        this._views = views;
        this.chosen.clear();
        this.tooCoarse.clear();
        this.stale.clear();
        this.edited.clear();
        this.prunable.clear();
        for (let index = 0; index < roots.length; index++) {
            if (roots[index].chunk) this._visit(roots[index], false);
        }
    }

    /** Whether a node that is not drawn yet would be split at once. This also measures it. */
    public isTooCoarse(node: ChunkNode): boolean {
        this._measure(node);
        return !node.isLeaf && node.urgency > 1;
    }

    /** `isMerging` says that an ancestor will take the node's place as soon as it has been built. */
    private _visit(node: ChunkNode, isMerging: boolean): void {
        this._measure(node);
        if (node.canHoldSoil && node.isNear && !node.wantsSoil) {
            node.wantsSoil = true;
            node.wanted.full++;
        }
        const wantsChildren = !node.isLeaf && node.urgency > (node.isSplit ? MERGE_BELOW : 1);
        // A merge must not bring back a draft, or the ground as it was before an edit, so it waits for the node to be built again.
        const isUnfit = node.draft === "empty" || ((node.isBehind || node.draft === "coarse") && !node.hasFailed);
        const isMergeDelayed = isUnfit && !wantsChildren && (node.isSplit || node.draft === "empty");
        if (node.load.state === "idle") {
            // An urgent rebuild leaves a split node's triangles old, so they need a full build before they are drawn again.
            const showsOldTriangles = !node.isSplit && node.isBehind && !node.isEdited;
            if (showsOldTriangles || (!isMerging && (isMergeDelayed || (node.draft && !wantsChildren)))) node.askForFullChunk();
            if (node.isStale) this.stale.push(node);
        }
        if (node.isEdited && !node.hasFailed) this.edited.push(node);
        const { children } = node;
        if ((wantsChildren || isMergeDelayed) && children && (node.isSplit || areDrawable(children))) {
            node.isSplit = true;
            const isMergingBelow = isMerging || (isMergeDelayed && !node.hasFailed);
            for (let index = 0; index < children.length; index++) this._visit(children[index], isMergingBelow);
            return;
        }
        merge(node);
        node.selectedAt = this.stamp;
        this.chosen.push(node);
        const pruneBelow = node.blockSize > 0 ? PRUNE_BLOCKS_BELOW : PRUNE_BELOW;
        const isLeftBehind = !node.isFreeForm && node.urgencyIfFaced < PRUNE_IF_FACED_BELOW;
        if (wantsChildren) this.tooCoarse.push(node);
        else if (children && (node.urgency < pruneBelow || isLeftBehind)) this.prunable.push(node);
    }

    /** Sets the node's urgency, priority, pixel error and distance, each from the camera that needs the most detail. */
    private _measure(node: ChunkNode): void {
        const { bounds } = node;
        const { scale, pixelError, texelPixels, blockPixels, nearRange, viewDistance } = this.criteria;
        node.urgency = 0;
        node.urgencyIfFaced = 0;
        node.priority = 0;
        node.pixelError = 0;
        node.distance = Infinity;
        for (let index = 0; index < this._views.length; index++) {
            const view = this._views[index];
            const localX = Math.max(bounds.minX - view.x, 0, view.x - bounds.maxX);
            const localZ = Math.max(bounds.minZ - view.z, 0, view.z - bounds.maxZ);
            const x = localX * scale.x;
            const y = Math.max(bounds.minY - view.y, 0, view.y - bounds.maxY) * scale.y;
            const z = localZ * scale.z;
            const distance = Math.max(Math.sqrt(x * x + y * y + z * z), view.near);
            if (distance > view.far || localX * localX + localZ * localZ > viewDistance * viewDistance) continue;

            const metresOutside = view.frustum.distanceBeside(bounds) * scale.x;
            const isInView = metresOutside === 0;
            const focalLength = view.height * ORDINARY_LENS;
            // An orthographic camera counts as an ordinary lens at the distance that gives the same scale.
            const effectiveDistance = view.isOrthographic ? focalLength / view.pixelsPerMetre + metresOutside : distance;
            let pixelsPerMetre = focalLength / effectiveDistance;
            let facing = 1;
            if (!view.isOrthographic) {
                const outOfView =
                    Math.min(view.pixelsPerMetre, focalLength) * Math.max(1 - metresOutside / distance, DETAIL_BEHIND);
                pixelsPerMetre = (isInView ? view.pixelsPerMetre : outOfView) / distance;
                // Ground seen at a grazing angle is read from a coarser mip, where a finer page would not show.
                const rise = Math.max(view.y - bounds.minY, bounds.maxY - view.y) * scale.y;
                facing = Math.min(1, rise / distance + node.steepness);
            }
            node.distance = Math.min(node.distance, effectiveDistance, focalLength / pixelsPerMetre);
            const error = node.error * (node.isFreeForm ? Math.max(scale.x, scale.y, scale.z) : scale.y) * pixelsPerMetre;
            const texel = node.coarseTexel * Math.max(scale.x, scale.z) * pixelsPerMetre * facing;
            const texelLimit = texelPixels * Math.sqrt(view.height / REFERENCE_HEIGHT);
            const nearness = node.isFarOnly ? (nearRange * NEAR_PREFETCH) / node.distance : 0;
            const block = node.blockSize * Math.max(scale.x, scale.y, scale.z) * pixelsPerMetre;
            // A coarse draft's error says nothing of what the full chunk's would be.
            const urgency = Math.max(
                node.draft === "coarse" ? 0 : error / pixelError,
                block / blockPixels,
                texel / texelLimit,
                nearness,
            );
            node.urgency = Math.max(node.urgency, urgency);
            const pixelsIfFaced = view.isOrthographic ? view.pixelsPerMetre : view.pixelsPerMetre / distance;
            node.urgencyIfFaced = Math.max(node.urgencyIfFaced, (urgency * pixelsIfFaced) / pixelsPerMetre);
            node.priority = Math.max(node.priority, isInView ? urgency * PRIORITY_IN_VIEW : urgency);
            if (isInView) node.pixelError = Math.max(node.pixelError, error, node.isLeaf ? 0 : block);
        }
        node.isNear = node.distance < nearRange * NEAR_PREFETCH;
    }
}

/** Whether these nodes can cover their ground. An empty draft does so through its children. */
function areDrawable(nodes: readonly ChunkNode[]): boolean {
    for (let index = 0; index < nodes.length; index++) {
        const { chunk, draft, children } = nodes[index];
        if (!chunk?.isDrawable() || (draft === "empty" && !(children && areDrawable(children)))) return false;
    }
    return true;
}

/** Clears `isSplit` on a node and its descendants. */
function merge(node: ChunkNode): void {
    if (!node.isSplit) return;
    node.isSplit = false;
    for (let index = 0; index < node.children!.length; index++) merge(node.children![index]);
}
