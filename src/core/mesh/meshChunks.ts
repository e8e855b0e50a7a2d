import type { GroundChangeKind } from "../groundChange.js";
import { Listeners } from "../listeners.js";
import { planFor, type Area, type SoilPlan } from "../soil/soilPlan.js";
import { Box, type Extent } from "../box.js";
import { SEAMLESS, type ChunkData } from "../tree/chunkData.js";
import { ChunkNode } from "../tree/chunkNode.js";
import type { ChunkProvider, NodeTest } from "../tree/chunkProvider.js";
import { packPositions, type ChunkRecipe, type MeshChunk } from "./buildMeshChunk.js";
import { withColorMap } from "./colorPage.js";
import { gridHolds, withRoomToSculpt } from "./gridBounds.js";
import { areaOf, GrowingArea } from "./meshArea.js";
import { gridOver, snapErrorOf, type MeshNode, type MeshTree, type VertexPaint } from "./meshData.js";

/** Shading is known only at the vertices. For choosing detail, an edge counts as this many texels of a heightfield's page. */
const TEXELS_PER_EDGE = 16;
/** A tile map is downsampled to about this many pixels along a node. */
const MAP_PIXELS = 256;
const MAX_CASTERS = 32;
/**
 * A node that will be split is skipped. If its descendants take longer than this many milliseconds, as on a slow network, it is
 * loaded after all, to show rough ground meanwhile.
 */
const PATIENCE = 700;
/** Only nodes this urgent are worth that. Most lie just above those that are drawn, so few are left. */
const STAND_IN_URGENCY = 4;

export interface MeshChunkBuilder {
    readonly concurrency: number;
    /** The recipe is made only when a worker is free, and again if that worker dies. `goesFirst` puts its download ahead of others. */
    buildAsync(
        node: MeshNode,
        makeRecipe: () => ChunkRecipe,
        signal: AbortSignal,
        isUrgent: boolean,
        goesFirst: boolean,
    ): Promise<MeshChunk>;
    dispose(): void;
}

export interface MeshChunkOptions {
    paint: VertexPaint;
    /** Resolves when the real root has replaced the placeholder. */
    whenComplete?: Promise<void>;
    /** The mesh can be sculpted. */
    canChange?: boolean;
}

class KdNode extends ChunkNode {
    /** When it was last given an empty draft, on the clock of `performance.now`. */
    public skippedAt = Infinity;

    public constructor(
        parent: KdNode | undefined,
        public readonly source: MeshNode,
    ) {
        super(parent);
        this.bounds.copyFrom(source.bounds);
        this.isLeaf = source.children.length === 0;
        this.canHoldSoil = true;
        this.isFreeForm = true;
        this.wantsSoil = !parent;
        this.bytes = parent?.bytes ?? 0;
    }
}

/** A hierarchy of mesh parts, in memory or streamed, as a kd-tree of chunks. */
export class MeshChunks implements ChunkProvider {
    public readonly viewDistance = Infinity;
    public readonly knowsErrors = true;
    public readonly concurrency: number;
    public readonly area: Area;
    public readonly isDoubleSided: boolean;
    public readonly outdated = new Listeners<NodeTest>();
    /** Set while sculpted ground waits for its new levels and occlusion. */
    public isRefreshing = false;
    public plan!: SoilPlan;
    private readonly _roots: KdNode[];
    private readonly _covered: GrowingArea;
    private _isIncomplete: boolean;
    /** The bounds that set the quantisation grid: those for the source, those in use, and those of the last edit. */
    private readonly _sourceWhole: Extent;
    private _whole: Extent;
    private _markedWhole: Extent;
    private _quantisationError: number;

    public constructor(
        private readonly _tree: MeshTree,
        private readonly _builder: MeshChunkBuilder,
        private readonly _options: MeshChunkOptions,
    ) {
        this.concurrency = _builder.concurrency;
        this._covered = new GrowingArea(_tree.root.bounds);
        this.area = this._covered.area;
        this.isDoubleSided = _tree.doubleSided === "all";
        this._roots = [new KdNode(undefined, _tree.root)];
        this._sourceWhole = _options.canChange ? withRoomToSculpt(_tree.root.bounds) : _tree.root.bounds;
        this._whole = this._sourceWhole;
        this._markedWhole = this._sourceWhole;
        this._quantisationError = snapErrorOf(gridOver(this._whole));
        this._isIncomplete = _options.whenComplete !== undefined;
        void _options.whenComplete?.then(() => {
            this._isIncomplete = false;
            this.outdated.notify((node) => !node.parent);
        });
    }

    public get isBusy(): boolean {
        return this._isIncomplete || this.isRefreshing;
    }

    public rootsAround(): readonly ChunkNode[] {
        return this._roots;
    }

    public childrenOf(node: ChunkNode): ChunkNode[] {
        return (node as KdNode).source.children.map((source) => {
            const child = new KdNode(node as KdNode, source);
            // Until the chunk is built, its error is an estimate that is never too high.
            child.error = Number.isFinite(source.error) ? this._measuresOf(source).error : 0;
            return child;
        });
    }

    public async buildAsync(node: ChunkNode, signal: AbortSignal): Promise<ChunkData> {
        const { source } = node as KdNode;
        if (node.wantsDraft) return this.emptyDraftOf(node);
        const area = areaOf(source.bounds);
        const makeRecipe = (): ChunkRecipe => ({
            ...this._measuresOf(source),
            plan: planFor(this.plan, area, node.isLeaf ? 0 : Math.min(area.width, area.depth) / MAP_PIXELS),
            paint: this._options.paint,
            withSoils: node.wantsSoil,
            copiesBacks: this._tree.doubleSided === "some",
        });
        // A stand-in is of use only if it comes before its descendants.
        const isStandIn = node.draft !== undefined;
        const chunk = await this._builder.buildAsync(source, makeRecipe, signal, node.isUrgent, isStandIn);
        node.coarseTexel = chunk.spacing / TEXELS_PER_EDGE;
        return withColorMap(chunk, node, area, this.plan);
    }

    public emptyDraftOf(node: ChunkNode): ChunkData {
        const { bounds } = (node as KdNode).source;
        const geometry = { vertices: new Uint16Array(), indices: new Uint16Array() };
        (node as KdNode).skippedAt = performance.now();
        return { ...SEAMLESS, ...geometry, draft: "empty", origin: [0, 0, 0], span: [1, 1, 1], bounds, error: node.error };
    }

    public needsStandIn(node: ChunkNode): boolean {
        return node.urgency >= STAND_IN_URGENCY && performance.now() - (node as KdNode).skippedAt > PATIENCE;
    }

    public async loadCastersAsync(tolerance: number, signal: AbortSignal): Promise<ChunkData[]> {
        await this._options.whenComplete;
        const limit = tolerance * Math.max(this.area.width, this.area.depth);
        const cut = [this._tree.root];
        while (cut.length < MAX_CASTERS && cut[0].error > limit) {
            cut.push(...cut.shift()!.children);
            cut.sort((a, b) => b.error - a.error);
        }
        return Promise.all(
            cut.map(async (node) => {
                const { whole, bounds, error } = this._measuresOf(node);
                const part = await this._tree.loadAsync(node, signal);
                return packPositions({ ...part, indices: part.indices.slice(0, part.firstSkirtIndex) }, whole, bounds, error);
            }),
        );
    }

    /** Always true, because every vertex holds a colour that comes from the soils. */
    public dependsOnSoils(): boolean {
        return true;
    }

    public markChanged(_kind: GroundChangeKind, box: Extent): NodeTest {
        // Chunks on different grids would not meet, so all are rebuilt together when the grid moves.
        const hasGridMoved = this._whole !== this._markedWhole;
        this._markedWhole = this._whole;
        return (node) => hasGridMoved || new Box().copyFrom(box).overlaps((node as KdNode).source.bounds);
    }

    /** Call when sculpting has changed the tree's bounds or errors. */
    public followTree(): void {
        const { bounds } = this._tree.root;
        this._covered.include(bounds);
        if (gridHolds(this._sourceWhole, bounds)) this._whole = this._sourceWhole;
        else if (!gridHolds(this._whole, bounds)) this._whole = withRoomToSculpt(bounds);
        this._quantisationError = snapErrorOf(gridOver(this._whole));
        const follow = (node: KdNode): void => {
            // The old chunk is drawn until the new one is built, so the bounds must hold both.
            node.bounds.include(node.source.bounds);
            node.error = this._errorOf(node.source);
            for (const child of node.children ?? []) follow(child as KdNode);
        };
        this._roots.forEach(follow);
    }

    /** Has some nodes built again, without hurry. Their borders must be as they were. */
    public rebuildLater(isAffected: (node: MeshNode) => boolean): void {
        this.followTree();
        this.outdated.notify((node) => isAffected((node as KdNode).source));
    }

    private _measuresOf(node: MeshNode): Pick<ChunkRecipe, "whole" | "bounds" | "error"> {
        return { whole: { ...this._whole }, bounds: { ...node.bounds }, error: this._errorOf(node) };
    }

    /** A node's error with the quantisation error added. A leaf's error stays 0, since nothing is finer. */
    private _errorOf({ error }: MeshNode): number {
        return error > 0 ? error + this._quantisationError : 0;
    }
}
