import type { Point } from "../point.js";
import type { ChunkNode } from "../tree/chunkNode.js";
import { RootGrid } from "../tree/rootGrid.js";
import type { EditableField } from "./heightField.js";
import { HeightfieldChunks, type ChunkBuilder } from "./heightfieldChunks.js";
import type { QuadNode } from "./quadNode.js";

/** The chunks of a heightfield with a view distance. If it is wider than the view, it has a grid of roots round the viewers. */
export class WideChunks extends HeightfieldChunks {
    private readonly _grid: RootGrid<QuadNode> | undefined;

    public constructor(field: EditableField, builder: ChunkBuilder, viewDistance: number) {
        super(field, builder, viewDistance);
        const { originX, originZ, cellX, cellZ, first, lastColumn, lastRow } = field.lattice;
        const size = this._rootCells;
        if (Math.max(lastColumn, lastRow) <= size) return;
        const side = size * Math.max(cellX, cellZ);
        const frame = { originX, originZ, side, first, endX: lastColumn / size, endZ: lastRow / size };
        this._grid = new RootGrid(frame, viewDistance, (x, z) => this._createRoot(x, z));
    }

    public override rootsAround(viewers: readonly Point[]): readonly ChunkNode[] {
        return this._grid ? this._grid.around(viewers) : super.rootsAround(viewers);
    }
}
