import { triangulateExactly } from "../heightfield/exactMesh.js";
import type { Square } from "../heightfield/lattice.js";
import { Bvh, COUNT_BITS, COUNT_MASK } from "../mesh/bvh.js";
import type { MeshPart } from "../mesh/meshData.js";
import { Leaf } from "../mesh/surface/leaf.js";
import { PATCH_CELLS, windowOfSquare } from "./levels.js";
import { widen, type GridWindow, type OffsetGrid } from "./offsetGrid.js";
import { normalStepsOf, PointShading } from "./pointShading.js";

const SIDE = PATCH_CELLS + 1;
/** The triangles of a square of two cells by two. */
const TRIANGLES_PER_BOX = 8;

// Every whole patch with no holes shares these triangles, and the shape of this hierarchy over them.
const WHOLE = triangulateExactly(new Float32Array(SIDE * SIDE), SIDE, SIDE);
const WHOLE_INDICES = new Uint16Array(WHOLE.triangles);
const FLAT_POSITIONS = new Float32Array(3 * SIDE * SIDE).map((_, at) =>
    at % 3 === 1 ? 0 : WHOLE.coords[2 * Math.floor(at / 3) + (at % 3) / 2],
);
const WHOLE_BVH = Bvh.OfTriangles(FLAT_POSITIONS, WHOLE_INDICES, WHOLE_INDICES.length, TRIANGLES_PER_BOX);
/** For each leaf of that hierarchy, the vertices of its triangles. */
const VERTICES_IN_BOX = Array.from(WHOLE_BVH.links, (link) => {
    const triangles = WHOLE_BVH.order.subarray(link >> COUNT_BITS, (link >> COUNT_BITS) + (link & COUNT_MASK));
    return Uint16Array.from(
        new Set([...triangles].flatMap((triangle) => [...WHOLE_INDICES.subarray(3 * triangle, 3 * triangle + 3)])),
    );
});

/** One patch of an offset grid, ready for queries. It is cheap to make, since a query may land anywhere on a large map. */
export class GridLeaf extends Leaf {
    private _sharedBvh: Bvh | undefined;

    public constructor(grid: OffsetGrid, square: Square) {
        super(new PatchPart(grid, windowOfSquare(grid.lattice, square)), false);
    }

    public override get bvh(): Bvh {
        if (this.indices !== WHOLE_INDICES) return super.bvh;
        this._sharedBvh ??= { links: WHOLE_BVH.links, order: WHOLE_BVH.order, boxes: fitBoxes(this.positions as Float32Array) };
        return this._sharedBvh;
    }

    public override isDoubleSided(): boolean {
        return false;
    }
}

class PatchPart implements MeshPart {
    public readonly positions: Float32Array;
    public readonly indices: Uint16Array;
    private _normals: Int8Array | undefined;

    public constructor(
        private readonly _grid: OffsetGrid,
        private readonly _window: GridWindow,
    ) {
        this.positions = _grid.read(_window);
        const isWhole = this.positions.length === FLAT_POSITIONS.length && !hasHole(this.positions);
        const heights = isWhole ? undefined : this.positions.filter((_, at) => at % 3 === 1);
        this.indices = heights
            ? new Uint16Array(triangulateExactly(heights, _window.across, _window.down).triangles)
            : WHOLE_INDICES;
    }

    /** They are worked out on first use, since only queries of the soil need them. */
    public get normals(): Int8Array {
        if (this._normals) return this._normals;
        const { across, down } = this._window;
        const steps = normalStepsOf(this._grid.data.subdivision);
        const shading = new PointShading([this._grid.readPoints(widen(this._window, steps))], steps);
        this._normals = new Int8Array(4 * across * down);
        for (let sample = 0; sample < across * down; sample++)
            shading.write((sample % across) + steps, Math.floor(sample / across) + steps, this._normals, undefined, 4 * sample);
        return this._normals;
    }
}

function hasHole(positions: Float32Array): boolean {
    for (let at = 1; at < positions.length; at += 3) if (Number.isNaN(positions[at])) return true;
    return false;
}

function fitBoxes(positions: Float32Array): Float32Array {
    const { links } = WHOLE_BVH;
    const boxes = new Float32Array(6 * links.length);
    for (let node = links.length - 1; node >= 0; node--) {
        const vertices = VERTICES_IN_BOX[node];
        const second = links[node] >> COUNT_BITS;
        for (let axis = 0; axis < 3; axis++) {
            let low = Infinity;
            let high = -Infinity;
            if (vertices.length === 0) {
                low = Math.min(boxes[6 * node + 6 + axis], boxes[6 * second + axis]);
                high = Math.max(boxes[6 * node + 9 + axis], boxes[6 * second + 3 + axis]);
            }
            for (let index = 0; index < vertices.length; index++) {
                const value = positions[3 * vertices[index] + axis];
                if (value < low) low = value;
                if (value > high) high = value;
            }
            boxes[6 * node + axis] = low;
            boxes[6 * node + 3 + axis] = high;
        }
    }
    return boxes;
}
