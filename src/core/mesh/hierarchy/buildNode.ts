import { Box, type Extent } from "../../box.js";
import { gather } from "../gather.js";
import type { MeshNode } from "../meshData.js";
import type { ParentJob } from "./buildParent.js";
import { diagonalOf, toPart, type Patch } from "./patch.js";
import type { PreparedMesh } from "./prepareMesh.js";

/**
 * A node is measured against its descendants this many levels down, and adds their error, which is a small part of its own. So
 * no job grows with the mesh, and the whole build is linear.
 */
const MEASURED_LEVELS = 4;
/** A node's error until it is measured, as a fraction of its diagonal. */
const GUESSED_ERROR = 1 / 200;

/** A node of the balanced binary tree over the leaves from `first` up to `end`. */
export class BuildNode implements MeshNode {
    public readonly bounds: Extent;
    public readonly children: readonly BuildNode[] = [];
    public error = 0;
    /** The node's triangles. A parent has none until it is built. */
    public patch?: Patch;

    public constructor(
        leaves: PreparedMesh["leaves"],
        public readonly first = 0,
        public readonly end = leaves.length,
    ) {
        const bounds = new Box();
        this.bounds = bounds;
        if (end - first === 1) {
            this.patch = leaves[first];
            bounds.include(leaves[first].bounds);
            return;
        }
        const middle = (first + end) / 2;
        this.children = [new BuildNode(leaves, first, middle), new BuildNode(leaves, middle, end)];
        for (const child of this.children) bounds.include(child.bounds);
        this.error = diagonalOf(bounds) * GUESSED_ERROR;
    }

    /** Makes the job that simplifies this node, with copies of all the arrays. The children must be built already. */
    public jobFor(
        { vertices, spans, leaves }: Pick<PreparedMesh, "vertices" | "spans" | "leaves">,
        hasTiles: boolean,
    ): ParentJob {
        const reference = this._descendants(MEASURED_LEVELS);
        return {
            children: this.children.map(({ patch }) => {
                const ids = patch!.ids.slice();
                const isShared = new Uint8Array(ids.length);
                for (let at = 0; at < ids.length; at++)
                    if (spans[ids[at] * 2] < this.first || spans[ids[at] * 2 + 1] >= this.end) isShared[at] = 1;
                return { ...toPart({ ...vertices, sky: undefined }, patch!), ids, isShared };
            }),
            childError: Math.max(...this.children.map(({ error }) => error)),
            reference: reference.map(({ patch }) => ({
                positions: gather(vertices.positions, 3, patch!.ids),
                indices: patch!.indices.slice(),
            })),
            referenceError: Math.max(...reference.map(({ error }) => error)),
            diagonal: diagonalOf(this.bounds),
            triangles: leaves[0].indices.length / 3,
            hasTiles,
        };
    }

    private _descendants(levels: number): BuildNode[] {
        return levels === 0 || this.children.length === 0
            ? [this]
            : this.children.flatMap((child) => child._descendants(levels - 1));
    }
}
