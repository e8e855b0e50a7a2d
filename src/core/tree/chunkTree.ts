import type { ExactSurface, Triple } from "../exactSurface.js";
import type { ChunkNode } from "./chunkNode.js";
import type { ChunkProvider, NodeTest } from "./chunkProvider.js";
import { cull } from "./culling.js";
import type { Frustum } from "./frustum.js";
import { Horizon } from "./horizon.js";
import { IDLE } from "./loadState.js";
import { NodeList } from "./nodeList.js";
import { Residency, type ResidencyHost } from "./residency.js";
import { closeSeams } from "./seams.js";
import { Selection, type SelectionCriteria } from "./selection.js";
import type { View } from "./view.js";

/** Over budget, a node's children are evicted only for a node this many times more urgent. A lower ratio would thrash. */
const EVICTION_RATIO = 1.5;

/** An ancestor this urgent is far from being drawn again, so its triangles are freed where it can do without them. */
const EMPTIED_ABOVE = 2;

const groundUnderEye: Triple = new Float64Array(3);

const byPriority = (a: ChunkNode, b: ChunkNode): number => a.priority - b.priority;

/** A page's occlusion starts from its parent's horizons, so an outdated parent must be rebuilt first. */
const waitsForParent = ({ parent, isFarOnly }: ChunkNode): boolean =>
    isFarOnly && parent !== undefined && !parent.hasFailed && (parent.isStale || parent.isLoading);

/** The edited nodes at or under `node` that are drawn, or are ancestors of drawn nodes. */
function listEdited(node: ChunkNode): ChunkNode[] {
    if (!node.isEdited) return [];
    return node.isSplit ? [node, ...node.children!.flatMap(listEdited)] : [node];
}

export interface TreeSettings extends SelectionCriteria {
    budgetBytes: number;
}

/** Streams the chunks of one ground: chooses what to draw, loads where the error is largest, and keeps within the memory budget. */
export class ChunkTree {
    public readonly selection: Selection;
    public readonly residency: Residency;
    public roots: readonly ChunkNode[] = [];
    /** The budget cannot hold all that the cameras ask for. */
    public isOverBudget = false;
    /** Counts the changes to the set of chosen nodes. */
    public revision = 0;
    /** Given the nodes that an edit has changed, picks those to rebuild at once. It is asked about the others again in each frame. */
    public chooseUrgent?: (nodes: ChunkNode[], views: readonly View[]) => ChunkNode[];
    private readonly _shown = new NodeList();
    private readonly _horizon = new Horizon();
    private _views: readonly View[] = [];
    /** Nodes that are too coarse, and whose children are not loading yet. The highest priority is last. */
    private _splitQueue: ChunkNode[] = [];
    /** Nodes that need a full rebuild. The nearest is last. */
    private _rebuildQueue: ChunkNode[] = [];
    private _isWaitingForChildren = false;
    /** Children must be evicted, and the chunk that will take their place is not there yet. */
    private _isWaitingToEvict = false;
    private _isEditPending = false;

    public constructor(
        private readonly _provider: ChunkProvider,
        private readonly _surface: ExactSurface,
        private readonly _settings: TreeSettings,
        host: Omit<ResidencyHost, "onBuilt">,
    ) {
        this.selection = new Selection(_settings);
        this.residency = new Residency(_provider, { ...host, onBuilt: (node) => this._afterBuild(node) });
    }

    /** Nothing is left to build, upload or show for the views of the last update. */
    public get isSettled(): boolean {
        return this.pending === 0 && !this._isWaitingForChildren && !this._isWaitingToEvict;
    }

    public get pending(): number {
        return this.residency.pending + this._splitQueue.length + this._rebuildQueue.length + Number(this._isEditPending);
    }

    /** Does a frame's work. Uploads stop at `deadline`, on the clock of `performance.now`. */
    public update(views: readonly View[], deadline: number): void {
        const { residency, selection } = this;
        this._views = views;
        this._isWaitingToEvict = false;
        this._updateRoots();
        while (residency.committedBytes > this._settings.budgetBytes) {
            if (!this._evictOne(Infinity)) break;
        }
        if (residency.pending > 0) residency.work(deadline);
        selection.run(this.roots, views);
        for (let index = 0; index < selection.prunable.length; index++) {
            this._prune(selection.prunable.at(index));
        }
        if (selection.edited.length > 0) this._rebuildEdited(selection.edited.toArray());
        this._fillQueues();
        this._applySelection();
    }

    /** Fills `result` with the chosen nodes that pass the frustum's planes in `mask`. With an `eye`, nodes hidden by ground are left out. */
    public cull(frustum: Frustum, mask: number, result: NodeList, eye?: View): void {
        result.clear();
        const isAbove = eye !== undefined && this._isAboveGround(eye, this.roots);
        if (isAbove) this._horizon.reset(eye);
        cull(this.roots, frustum, mask, result, isAbove ? this._horizon : undefined);
    }

    /**
     * Rebuilds every node that `isAffected`. Its old chunk is drawn meanwhile.
     * After an edit, the nodes on screen are rebuilt at once, and the others when they are next drawn.
     */
    public invalidate(isAffected: NodeTest, isEdit = false): void {
        const visit = (node: ChunkNode): void => {
            if (node.isRequested && isAffected(node)) {
                node.wanted[isEdit ? "edit" : "full"]++;
                if (node.hasFailed) node.load = IDLE;
                // These children are cached only in case the camera comes back, and would then show the old ground.
                if (isEdit && !node.isSplit && node.urgency <= 1) this.residency.unloadChildren(node);
            } else if (isEdit) {
                // An edit that misses a node misses its descendants too.
                return;
            }
            node.children?.forEach(visit);
        };
        this.roots.forEach(visit);
        // One edit may come as many boxes, so the rebuild waits for the last of them.
        if (!isEdit || this._isEditPending) return;
        this._isEditPending = true;
        queueMicrotask(() => {
            this._isEditPending = false;
            this._rebuildEdited(this.roots.flatMap(listEdited));
        });
    }

    /** Streams the whole tree in again from its roots, for ground that has been replaced. */
    public restart(): void {
        for (const root of this.roots) this._prune(root);
        this.invalidate(() => true);
    }

    public dispose(): void {
        this._splitQueue = [];
        this._rebuildQueue = [];
        for (const root of this.roots) this.residency.unload(root);
        this.roots = [];
        this._shown.clear();
        this.residency.work(Infinity);
    }

    private _prune(node: ChunkNode): void {
        this.residency.unloadChildren(node);
        node.children = undefined;
    }

    private _rebuildEdited(nodes: ChunkNode[]): void {
        if (this.residency.isSwapping) return;
        const edited = nodes.filter((node) => node.hasVisibleEdit);
        this.residency.rebuildTogether(this.chooseUrgent?.(edited, this._views) ?? edited);
    }

    /** Horizon culling needs this. From under the ground, or from beyond its edge, a hill hides nothing. */
    private _isAboveGround(eye: View, nodes: readonly ChunkNode[]): boolean {
        for (let index = 0; index < nodes.length; index++) {
            const { bounds, chunk, isSplit, children } = nodes[index];
            if (!chunk || eye.x < bounds.minX || eye.x > bounds.maxX || eye.z < bounds.minZ || eye.z > bounds.maxZ) continue;
            if (isSplit) return this._isAboveGround(eye, children!);
            const lowestEyeY = eye.y - eye.near / this._settings.scale.y - chunk.data.seamError;
            if (lowestEyeY > bounds.maxY) return true;
            groundUnderEye[0] = eye.x;
            groundUnderEye[2] = eye.z;
            this._surface.readHeight(groundUnderEye);
            return lowestEyeY > groundUnderEye[1];
        }
        return false;
    }

    private _updateRoots(): void {
        const roots = this._provider.rootsAround(this._views);
        if (roots === this.roots) return;
        for (const root of this.roots) {
            if (!roots.includes(root)) this.residency.unload(root);
        }
        this.roots = roots;
        for (const root of roots) this.residency.load(root);
    }

    private _fillQueues(): void {
        const { tooCoarse, stale } = this.selection;
        this.isOverBudget = false;
        this._isWaitingForChildren = false;
        // An empty queue is kept, so that a settled frame allocates nothing.
        if (this._splitQueue.length > 0) this._splitQueue = [];
        if (this._rebuildQueue.length > 0) this._rebuildQueue = [];
        if (tooCoarse.length + stale.length === 0) return;
        this._rebuildQueue = stale.toArray().filter((node) => !waitsForParent(node));
        this._rebuildQueue.sort((a, b) => b.distance - a.distance || a.depth - b.depth);
        for (let index = 0; index < tooCoarse.length; index++) this._enqueue(tooCoarse.at(index));
        this._splitQueue.sort(byPriority);
        this._startBuilds(true);
    }

    /** Queues a node to be split. If its children are loading already, queues those that are known to be too coarse themselves. */
    private _enqueue(node: ChunkNode): void {
        const { children } = node;
        if (children?.some((child) => child.hasFailed)) return this._replaceDraft(node);
        if (!children?.every((child) => child.isRequested)) {
            if (!this._splitQueue.includes(node)) this._splitQueue.push(node);
            return;
        }
        this._isWaitingForChildren = true;
        for (const child of children) {
            if (!this._provider.knowsErrors && !child.data) continue;
            const isTooCoarse = this.selection.isTooCoarse(child);
            // A child that was asked for in full, since its own children did not fit, is asked for until its build starts.
            if (!isTooCoarse || !child.wantsDraft || this._provider.needsStandIn?.(child)) this._replaceDraft(child);
            if (isTooCoarse) this._enqueue(child);
        }
    }

    /** Queues the full build of a draft that will not be split after all. */
    private _replaceDraft(node: ChunkNode): void {
        if (!node.draft || node.load.state !== "idle" || this._rebuildQueue.includes(node)) return;
        node.askForFullChunk();
        this._rebuildQueue.push(node);
    }

    /** A new chunk that is too coarse has its children built at once, so that levels do not wait for frames. */
    private _afterBuild(node: ChunkNode): void {
        if (!node.chunk && node.data && this.selection.isTooCoarse(node)) {
            this._enqueue(node);
            this._splitQueue.sort(byPriority);
        }
        this._startBuilds();
    }

    /** This also runs between frames, to keep the workers busy. Only a frame may evict, since that changes what is drawn. */
    private _startBuilds(mayEvict = false): void {
        const { residency } = this;
        while (this._rebuildQueue.length > 0 && residency.building < this._provider.concurrency) {
            const node = this._rebuildQueue.pop()!;
            if (node.chunk) residency.load(node);
        }
        while (this._splitQueue.length > 0 && residency.building < this._provider.concurrency) {
            const node = this._splitQueue[this._splitQueue.length - 1];
            if (!node.isRequested) {
                this._splitQueue.pop();
                continue;
            }
            node.children ??= this._provider.childrenOf(node);
            const missing = node.children.filter((child) => !child.isRequested);
            const bytes = missing.reduce((sum, child) => sum + child.bytes, 0);
            if (residency.committedBytes + bytes <= this._settings.budgetBytes) {
                this._splitQueue.pop();
                this._isWaitingForChildren = true;
                for (const child of missing) {
                    child.wantsDraft = this.selection.isTooCoarse(child);
                    child.wantsSoil ||= child.canHoldSoil && child.isNear;
                }
                for (const child of node.children) residency.load(child);
                this._enqueue(node);
                this._splitQueue.sort(byPriority);
            } else if (node.selectedAt !== this.selection.stamp) {
                // Never evict a chunk to prefetch another.
                this._splitQueue.pop();
                if (node.draft === "empty") this._replaceDraft(node);
            } else if (!mayEvict) {
                return;
            } else if (!this._evictOne(node.urgency / EVICTION_RATIO, node)) {
                // Less urgent nodes must not load either, even if they fit. That keeps the detail even and stable.
                this.isOverBudget = true;
                for (const unsplit of this._splitQueue.splice(0)) this._replaceDraft(unsplit);
            }
        }
    }

    /** Unloads the children of the least urgent node, if they are unused or its urgency is under `limit`. Returns whether it did. */
    private _evictOne(limit: number, spared?: ChunkNode): boolean {
        let victim: ChunkNode | undefined;
        const consider = (node: ChunkNode): void => {
            const { children } = node;
            if (!children || node === spared) return;
            const isNeeded = node.isSplit || node.urgency > 1;
            // The deepest go first, even of those not drawn yet. Only they remember their sizes, and so are not loaded again.
            if (isNeeded) children.forEach(consider);
            if (node === spared?.parent || children.some((child) => child.isSplit)) return;
            if (!children.some((child) => child.isRequested)) return;
            if (node.draft === "empty" && node.isSplit && node.hasFailed) return;
            // A node of higher priority would be the first to load again, and the two would take turns for ever.
            const mayEvict = !isNeeded || (node.urgency < limit && node.priority < (spared?.priority ?? Infinity));
            if (mayEvict && (!victim || node.urgency < victim.urgency)) victim = node;
        };
        this.roots.forEach(consider);
        if (!victim) return false;
        if (victim.draft === "empty" && victim.isSplit) {
            this._isWaitingToEvict = true;
            victim.askForFullChunk();
            return false;
        }
        const wasSplit = victim.isSplit;
        this.residency.unloadChildren(victim);
        if (wasSplit) this.selection.run(this.roots, this._views);
        return true;
    }

    /** Replaces the chunks of split nodes with empty drafts. A root keeps its own, since nothing could be drawn in its place. */
    private _emptyAncestors(node: ChunkNode): void {
        if (!node.isSplit) return;
        const isEmpty = node.draft !== undefined && node.wantsDraft;
        if (node.parent && !isEmpty && node.urgency > EMPTIED_ABOVE && !node.isUrgent && !node.hasFailed)
            this.residency.replaceWithDraft(node, this._provider.emptyDraftOf!(node));
        for (const child of node.children!) this._emptyAncestors(child);
    }

    /** Shows the chosen chunks, hides the others, and closes the seams. */
    private _applySelection(): void {
        const { chosen, stamp } = this.selection;
        const shown = this._shown;
        let hasChanged = chosen.length !== shown.length;
        for (let index = 0; index < shown.length; index++) {
            const node = shown.at(index);
            if (node.selectedAt === stamp && node.shown === node.chunk) continue;
            node.chunk?.setSelected(false);
            node.shown = undefined;
            hasChanged = true;
        }
        if (!hasChanged) return;
        shown.clear();
        for (let index = 0; index < chosen.length; index++) {
            const node = chosen.at(index);
            node.shown = node.chunk!;
            node.shown.setSelected(true);
            shown.push(node);
        }
        if (this._provider.emptyDraftOf) for (const root of this.roots) this._emptyAncestors(root);
        closeSeams(this.roots, this.roots, this._provider);
        this.revision++;
    }
}
