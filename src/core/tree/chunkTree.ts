import type { ExactSurface, Triple } from "../exactSurface.js";
import type { ChunkProvider } from "./chunkProvider.js";
import type { ChunkNode } from "./chunkNode.js";
import { cull } from "./culling.js";
import type { Frustum } from "./frustum.js";
import { Horizon } from "./horizon.js";
import { IDLE } from "./loadState.js";
import { NodeList } from "./nodeList.js";
import { Residency, type ResidencyHost } from "./residency.js";
import { closeSeams } from "./seams.js";
import { Selection, type SelectionCriteria } from "./selection.js";
import type { View } from "./view.js";

/** Over budget, a node gives up its children only to one that is this many times more urgent. Less would let them trade for ever. */
const DISPLACE_RATIO = 1.5;

const underEye: Triple = new Float64Array(3);

const byPriority = (a: ChunkNode, b: ChunkNode): number => a.priority - b.priority;

/** A page inherits its far horizons from its parent's, which must therefore be built first. */
const awaitsHorizons = ({ parent, isFarOnly }: ChunkNode): boolean =>
    isFarOnly && parent !== undefined && !parent.hasFailed && (parent.isStale || parent.isLoading);

export interface TreeSettings extends SelectionCriteria {
    budgetBytes: number;
}

/** Streams a ground: chooses what to draw, loads the most wrong chunks first, and keeps within the memory budget. */
export class ChunkTree {
    public readonly selection: Selection;
    public readonly residency: Residency;
    public roots: readonly ChunkNode[] = [];
    /** The budget cannot hold all that the cameras ask for. */
    public isOverBudget = false;
    /** Counts the changes to the set of chosen nodes. */
    public revision = 0;
    private readonly _shown = new NodeList();
    private readonly _horizon = new Horizon();
    private _views: readonly View[] = [];
    /** Wanting nodes whose children are yet to be asked for, the least pressing first. */
    private _queue: ChunkNode[] = [];
    /** Likewise, nodes to be built again. */
    private _stale: ChunkNode[] = [];
    private _isWaitingForChildren = false;
    private _isEditPending = false;

    public constructor(
        private readonly _provider: ChunkProvider,
        private readonly _surface: ExactSurface,
        private readonly _settings: TreeSettings,
        host: Omit<ResidencyHost, "onBuilt">,
    ) {
        this.selection = new Selection(_settings);
        this.residency = new Residency(_provider, { ...host, onBuilt: () => this._startBuilds() });
    }

    /** Nothing is left to build, upload or show for the views of the last update. */
    public get isSettled(): boolean {
        return this.pending === 0 && !this._isWaitingForChildren;
    }

    public get pending(): number {
        return this.residency.pending + this._queue.length + this._stale.length + Number(this._isEditPending);
    }

    /** Does a frame's work. Uploads stop at `deadline`, on the clock of `performance.now`. */
    public update(views: readonly View[], deadline: number): void {
        const { residency, selection } = this;
        this._views = views;
        this._followRoots();
        while (residency.committedBytes > this._settings.budgetBytes && this._freeSome(Infinity));
        if (residency.pending > 0) residency.work(deadline);
        selection.run(this.roots, views);
        for (let index = 0; index < selection.forgettable.length; index++) {
            residency.unloadChildren(selection.forgettable.at(index));
            selection.forgettable.at(index).children = undefined;
        }
        if (selection.edited.length > 0) this._rebuildEdited(selection.edited.toArray());
        this._queueWanting();
        this._show();
    }

    /** Fills `result` with the chosen nodes that touch the frustum's planes in `mask`; given an eye, less those hidden behind ground. */
    public cull(frustum: Frustum, mask: number, result: NodeList, eye?: View): void {
        result.clear();
        const isAbove = eye !== undefined && this._isAboveGround(eye, this.roots);
        if (isAbove) this._horizon.reset(eye);
        cull(this.roots, frustum, mask, result, isAbove ? this._horizon : undefined);
    }

    /** Builds again, in place and with no hole meanwhile, every node that `isAffected`. After an edit, those on show start at once, and the rest when they come to be. */
    public invalidate(isAffected: (node: ChunkNode) => boolean, isEdit = false): void {
        const visit = (node: ChunkNode): void => {
            const isTouched = node.isRequested && isAffected(node);
            if (isTouched) node.wanted[isEdit ? "edit" : "full"]++;
            if (isTouched && node.hasFailed) node.load = IDLE;
            // Children that are kept only in case the camera comes back would then show the old ground.
            if (isTouched && isEdit && !node.isSplit && node.urgency <= 1) this.residency.unloadChildren(node);
            if (isTouched || !isEdit) node.children?.forEach(visit);
        };
        this.roots.forEach(visit);
        // One edit may come as many boxes.
        if (!isEdit || this._isEditPending) return;
        this._isEditPending = true;
        queueMicrotask(() => {
            const inUse = (node: ChunkNode): ChunkNode[] =>
                node.isEdited ? [node, ...(node.isSplit ? node.children!.flatMap(inUse) : [])] : [];
            this._isEditPending = false;
            this._rebuildEdited(this.roots.flatMap(inUse));
        });
    }

    /** For ground that is all new. It streams in from its roots, as it did at first. */
    public restart(): void {
        for (const root of this.roots) {
            this.residency.unloadChildren(root);
            root.children = undefined;
        }
        this.invalidate(() => true);
    }

    public dispose(): void {
        this._queue = this._stale = [];
        for (const root of this.roots) this.residency.unload(root);
        this.roots = [];
        this._shown.clear();
        this.residency.work(Infinity);
    }

    private _rebuildEdited(inUse: ChunkNode[]): void {
        if (!this.residency.isSwapping) this.residency.rebuildTogether(inUse.filter((node) => node.showsEdit));
    }

    /** From under the ground, or beyond its edge, the far side of a hill shows through the near one. */
    private _isAboveGround(eye: View, nodes: readonly ChunkNode[]): boolean {
        for (let index = 0; index < nodes.length; index++) {
            const { bounds, chunk, isSplit, children } = nodes[index];
            if (!chunk || eye.x < bounds.minX || eye.x > bounds.maxX || eye.z < bounds.minZ || eye.z > bounds.maxZ) continue;
            if (isSplit) return this._isAboveGround(eye, children!);
            const clear = eye.y - eye.near / this._settings.scale.y - chunk.data.seamError;
            if (clear > bounds.maxY) return true;
            underEye[0] = eye.x;
            underEye[2] = eye.z;
            this._surface.drop(underEye);
            return clear > underEye[1];
        }
        return false;
    }

    private _followRoots(): void {
        const roots = this._provider.rootsAround(this._views);
        if (roots === this.roots) return;
        for (const root of this.roots) {
            if (!roots.includes(root)) this.residency.unload(root);
        }
        this.roots = roots;
        for (const root of roots) this.residency.load(root);
    }

    private _queueWanting(): void {
        const { wanting, stale } = this.selection;
        this.isOverBudget = this._isWaitingForChildren = false;
        if (this._queue.length > 0) this._queue = [];
        if (this._stale.length > 0) this._stale = [];
        if (wanting.length + stale.length === 0) return;
        this._stale = stale.toArray().filter((node) => !awaitsHorizons(node));
        this._stale.sort((a, b) => b.distance - a.distance || a.depth - b.depth);
        for (let index = 0; index < wanting.length; index++) this._enqueue(wanting.at(index));
        this._queue.sort(byPriority);
        this._startBuilds(true);
    }

    /** Queues a node whose children are yet to be asked for; or else those of them that are known to be too coarse. */
    private _enqueue(node: ChunkNode): void {
        const { children } = node;
        if (children?.some((child) => child.hasFailed)) return;
        if (!children?.every((child) => child.isRequested)) return void this._queue.push(node);
        this._isWaitingForChildren = true;
        if (!this._provider.knowsErrors) return;
        for (const child of children) if (this.selection.isTooCoarse(child)) this._enqueue(child);
    }

    /** Runs between frames too, so that workers stay busy. Only a frame may free memory, as that changes what is drawn. */
    private _startBuilds(mayFree = false): void {
        const { residency } = this;
        while (this._stale.length > 0 && residency.building < this._provider.concurrency) {
            const node = this._stale.pop()!;
            if (node.chunk) residency.load(node);
        }
        while (this._queue.length > 0 && residency.building < this._provider.concurrency) {
            const node = this._queue[this._queue.length - 1];
            if (!node.isRequested) {
                this._queue.pop();
                continue;
            }
            const children = (node.children ??= this._provider.childrenOf(node));
            const bytes = children.reduce((sum, child) => (child.isRequested ? sum : sum + child.bytes), 0);
            if (residency.committedBytes + bytes <= this._settings.budgetBytes) {
                this._queue.pop();
                this._isWaitingForChildren = true;
                for (const child of children) {
                    if (child.canHoldSoil && !child.isRequested) child.wantsSoil ||= this.selection.isNear(child);
                    residency.load(child);
                }
                if (!this._provider.knowsErrors) continue;
                this._enqueue(node);
                this._queue.sort(byPriority);
            } else if (this._provider.knowsErrors && node.selectedAt !== this.selection.stamp) {
                // Looking ahead takes room from no one.
                this._queue.pop();
            } else if (!mayFree) {
                return;
            } else if (!this._freeSome(node.urgency / DISPLACE_RATIO, node)) {
                // Nothing less pressing may take the room either: that is what keeps the picture even and still.
                this.isOverBudget = true;
                this._queue = [];
            }
        }
    }

    /** Unloads the children of one node whose urgency is under `limit`, the least needed first. False if there is none. */
    private _freeSome(limit: number, spared?: ChunkNode): boolean {
        let victim: ChunkNode | undefined;
        const consider = (node: ChunkNode): void => {
            const { children } = node;
            if (!node.chunk || !children || node === spared) return;
            if (node.isSplit) children.forEach(consider);
            if (node === spared?.parent || children.some((child) => child.isSplit)) return;
            if (!children.some((child) => child.isRequested)) return;
            const isNeeded = node.isSplit || node.urgency > 1;
            if ((!isNeeded || node.urgency < limit) && (!victim || node.urgency < victim.urgency)) victim = node;
        };
        this.roots.forEach(consider);
        if (!victim) return false;
        const wasSplit = victim.isSplit;
        this.residency.unloadChildren(victim);
        if (wasSplit) this.selection.run(this.roots, this._views);
        return true;
    }

    /** Brings the chunks into line with the selection. */
    private _show(): void {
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
            (node.shown = node.chunk!).setSelected(true);
            shown.push(node);
        }
        closeSeams(this.roots, this.roots, this._provider);
        this.revision++;
    }
}
