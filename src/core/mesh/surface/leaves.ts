import { HeldPieces } from "../../heldPieces.js";
import type { TerrainError } from "../../terrainError.js";
import type { Extent } from "../../box.js";
import { yieldAsync } from "../../yieldAsync.js";
import { Bvh } from "../bvh.js";
import type { MeshNode, MeshPart, MeshTree } from "../meshData.js";
import { Leaf } from "./leaf.js";
import { columnOver, type LeafSet } from "./leafSet.js";
import { BoxTraversal } from "./traversal.js";

/** An upper bound on the relative error of rounding a number to a 32-bit float. */
const FLOAT_ROUNDING = 2 ** -22;
/** How far a hold may move before its leaves are chosen again, as a fraction of a typical leaf's width. */
const HOLD_SLACK = 1 / 8;
/** How many streamed leaves are cached for scatter, which needs leaves outside every hold. Each takes about 200 kB. */
const CACHED_LEAVES = 16;
/**
 * The BVHs of this many leaves are built in advance to warm up the JIT. That code is about ten times slower until it is compiled,
 * and a first ray may need dozens of leaves.
 */
const WARM_UP_LEAVES = 4;

/** The leaves of a mesh, by number: all of them if it is in memory, and otherwise those that are held. */
export class Leaves implements LeafSet {
    public readonly nodes: MeshNode[] = [];
    /** A hierarchy over the mesh's leaves, with one of them in each of its own leaves. */
    public bvh: Bvh;
    /** Metres across the median leaf, seen from above. */
    public readonly typicalWidth: number;
    /** Set only if the leaves are streamed. */
    public readonly held: HeldPieces<Leaf> | undefined;
    private readonly _made: (Leaf | undefined)[];
    /** A least-recently-used cache, with the most recent entry last. */
    private readonly _cache = new Map<number, Promise<Leaf>>();
    private readonly _lifetime = new AbortController();
    private readonly _traversal = new BoxTraversal();

    /** With `leafPart`, the whole surface is exact at once. Without it, holds load the leaves above and below them from the tree. */
    public constructor(
        private readonly _tree: MeshTree,
        private readonly _leafPart: ((node: MeshNode) => MeshPart) | undefined,
        onError: (error: TerrainError) => void,
    ) {
        const collect = (node: MeshNode): unknown =>
            node.children.length > 0 ? node.children.forEach(collect) : this.nodes.push(node);
        collect(_tree.root);
        this.bvh = bvhOver(this.nodes);
        const widths = this.nodes.map(({ bounds }) => (bounds.maxX - bounds.minX + bounds.maxZ - bounds.minZ) / 2);
        this.typicalWidth = widths.sort((a, b) => a - b)[widths.length >> 1] || 1;
        this._made = this.nodes.map(() => undefined);
        if (_leafPart) {
            void this._warmUpAsync();
            return;
        }
        const slack = HOLD_SLACK * this.typicalWidth;
        this.held = new HeldPieces(
            {
                slack,
                failure: "Exact ground could not be loaded",
                keysAround: (x, z, radius) => this._around(x, z, radius + slack),
                loadAsync: (index, signal) => this._cache.get(index) ?? this._loadAsync(index, signal),
                canRecover: true,
            },
            onError,
        );
    }

    public get bounds(): Extent {
        return this._tree.root.bounds;
    }

    public get count(): number {
        return this.nodes.length;
    }

    public get tileWidth(): number {
        return medianWidth(this.nodes) / 2;
    }

    public boundsOf(index: number): Extent {
        return this.nodes[index].bounds;
    }

    /** Returns undefined while a streamed leaf is not loaded. A leaf in memory is created by the first query that needs it. */
    public get(index: number): Leaf | undefined {
        if (this.held) return this.held.get(index);
        this._made[index] ??= this._leafOf(this._leafPart!(this.nodes[index]));
        return this._made[index];
    }

    /** Takes up the new shape of some leaves that are in memory. Each may come with its BVH. */
    public replace(changed: Map<number, Bvh | undefined>): void {
        for (const [index, bvh] of changed) this._made[index] = bvh && this._leafOf(this._leafPart!(this.nodes[index]), bvh);
        this.bvh = bvhOver(this.nodes);
    }

    public isExact(index: number): boolean {
        return !this.held || this.held.get(index) !== undefined;
    }

    public touching(box: Extent): number[] {
        return this._traversal.setBox(box).listAll(this.bvh);
    }

    /** Loads a leaf whether or not it is held. This does not make the leaf available to queries. */
    public async loadCachedAsync(index: number): Promise<Leaf> {
        const cache = this._cache;
        const ready = this.get(index);
        if (ready) return ready;
        const loading = cache.get(index) ?? this._loadAsync(index, this._lifetime.signal);
        cache.delete(index);
        cache.set(index, loading);
        if (cache.size > CACHED_LEAVES) cache.delete(cache.keys().next().value!);
        loading.catch(() => cache.delete(index));
        return loading;
    }

    public dispose(): void {
        this._lifetime.abort();
        this.held?.dispose();
        this._cache.clear();
        this._made.fill(undefined);
    }

    private async _warmUpAsync(): Promise<void> {
        for (let index = 0; index < Math.min(WARM_UP_LEAVES, this.nodes.length); index++) {
            await yieldAsync();
            if (!this._lifetime.signal.aborted) void this.get(index)?.bvh;
        }
    }

    private async _loadAsync(index: number, signal: AbortSignal): Promise<Leaf> {
        return this._leafOf(await this._tree.loadAsync(this.nodes[index], signal));
    }

    private _leafOf(part: MeshPart, bvh?: Bvh): Leaf {
        return new Leaf(part, this._tree.doubleSided === "all", bvh);
    }

    private _around(x: number, z: number, reach: number): number[] {
        const distanceTo = (index: number): number => {
            const { minX, minZ, maxX, maxZ } = this.nodes[index].bounds;
            return Math.hypot(Math.max(minX - x, 0, x - maxX), Math.max(minZ - z, 0, z - maxZ));
        };
        return this.touching(columnOver(x - reach, z - reach, 2 * reach, 2 * reach))
            .filter((index) => distanceTo(index) <= reach)
            .sort((a, b) => distanceTo(a) - distanceTo(b));
    }
}

/** The median width of the leaves, weighted by area, so that a small, dense spot with many leaves does not affect it. */
function medianWidth(leaves: MeshNode[]): number {
    const areas = leaves
        .map(({ bounds }) => ((bounds.maxX - bounds.minX + bounds.maxZ - bounds.minZ) / 2) ** 2)
        .sort((a, b) => b - a);
    let left = areas.reduce((sum, area) => sum + area) / 2;
    for (const area of areas) {
        left -= area;
        if (left <= 0) return Math.sqrt(area || 1);
    }
    return 1;
}

function bvhOver(nodes: MeshNode[]): Bvh {
    const boxes = new Float32Array(6 * nodes.length);
    nodes.forEach(({ bounds: { minX, minY, minZ, maxX, maxY, maxZ } }, index) => {
        [minX, minY, minZ, maxX, maxY, maxZ].forEach((value, at) => {
            boxes[6 * index + at] = value + Math.abs(value) * FLOAT_ROUNDING * (at < 3 ? -1 : 1);
        });
    });
    return new Bvh(boxes, 1);
}
