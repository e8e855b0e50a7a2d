import { Box, type Extent } from "../box.js";
import type { Square } from "../heightfield/lattice.js";
import type { Bvh } from "../mesh/bvh.js";
import type { Leaf } from "../mesh/surface/leaf.js";
import type { LeafSet } from "../mesh/surface/leafSet.js";
import { BoxTraversal } from "../mesh/surface/traversal.js";
import { GridLeaf } from "./gridLeaf.js";
import type { GridMeasures } from "./gridMeasures.js";
import { PATCH_CELLS, touches, type CellRange } from "./levels.js";
import type { OffsetGrid } from "./offsetGrid.js";
import { SHADING_MARGIN } from "./pointShading.js";

/** The most patches whose triangles are kept. Each takes about 8 kB. A row of the widest square map must fit, twice. */
const CACHED_LEAVES = 1024;
/** A collider tile this many cells wide has few enough triangles not to be split. */
const TILE_CELLS = 12;

/** The exact surface of an offset grid, in patches whose triangles are made when a query reaches them. */
export class GridLeaves implements LeafSet {
    public readonly count: number;
    public readonly bvh: Bvh;
    public readonly bounds: Extent;
    public readonly typicalWidth: number;
    public readonly tileWidth: number;
    /** The oldest is first, and is the first to go. */
    private readonly _cache = new Map<number, Leaf>();
    private readonly _traversal = new BoxTraversal();

    public constructor(
        private readonly _grid: OffsetGrid,
        private readonly _measures: GridMeasures,
        bounds: Box,
    ) {
        const { cellX, cellZ, originX, originZ } = _grid.lattice;
        const cell = Math.sqrt(cellX * cellZ);
        this.bvh = _measures.data.bvh;
        this.count = this.bvh.order.length;
        // Ground can be pushed beyond its first edge.
        this.bounds = new Box().copyFrom(bounds).grow(-Math.min(originX, originZ));
        this.typicalWidth = PATCH_CELLS * cell;
        this.tileWidth = TILE_CELLS * cell;
    }

    public squareOf(index: number): Square {
        return this._measures.squareOfPatch(index);
    }

    public boundsOf(index: number): Extent {
        return this._measures.boundsOf(this.squareOf(index));
    }

    public get(index: number): Leaf {
        let leaf = this._cache.get(index);
        if (leaf) return leaf;
        leaf = new GridLeaf(this._grid, this.squareOf(index));
        if (this._cache.size === CACHED_LEAVES) this._cache.delete(this._cache.keys().next().value!);
        this._cache.set(index, leaf);
        return leaf;
    }

    public isExact(): boolean {
        return true;
    }

    public touching(box: Extent): number[] {
        return this._traversal.setBox(box).listAll(this.bvh);
    }

    public async loadCachedAsync(index: number): Promise<Leaf> {
        return this.get(index);
    }

    /** Drops the patches whose positions or normals depend on some cells. */
    public forget(cells: CellRange): void {
        for (const index of this._cache.keys())
            if (touches(this.squareOf(index), cells, SHADING_MARGIN)) this._cache.delete(index);
    }

    public dispose(): void {
        this._cache.clear();
    }
}
