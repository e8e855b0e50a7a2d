// Presents an offset grid as a hierarchy of mesh parts, so that its maps are exported as a mesh's are.
import type { Extent } from "../box.js";
import type { Square } from "../heightfield/lattice.js";
import type { MeshNode, MeshTree } from "../mesh/meshData.js";
import type { GridMeasures } from "./gridMeasures.js";
import { LEAF_CELLS, quartersOf, rootSizeOf } from "./levels.js";
import type { OffsetChunkBuilder } from "./offsetChunks.js";
import type { OffsetGrid } from "./offsetGrid.js";
import { readPartJob, type PartJob } from "./partJob.js";

/** Its bounds and children are worked out when they are asked for, so they follow sculpting and take no memory. */
class SquareNode implements MeshNode {
    public constructor(
        public readonly square: Square,
        private readonly _grid: OffsetGrid,
        private readonly _measures: GridMeasures,
    ) {}

    public get bounds(): Extent {
        return this._measures.boundsOf(this.square);
    }

    /** A parent's error is not known until its part is built. */
    public get error(): number {
        return this.square.size <= LEAF_CELLS ? 0 : Infinity;
    }

    public get children(): SquareNode[] {
        if (this.square.size <= LEAF_CELLS) return [];
        return quartersOf(this._grid.lattice, this.square).map((square) => new SquareNode(square, this._grid, this._measures));
    }
}

export function treeOfGrid(grid: OffsetGrid, measures: GridMeasures, builder: OffsetChunkBuilder): MeshTree {
    return {
        root: new SquareNode({ column: 0, row: 0, size: rootSizeOf(grid.lattice) }, grid, measures),
        doubleSided: "none",
        async loadAsync(node, signal) {
            const { square } = node as SquareNode;
            const makeJob = (): PartJob => readPartJob(grid, square, measures.residualOf(square));
            const { part } = await builder.buildPartAsync(makeJob, signal, false);
            return part;
        },
    };
}
