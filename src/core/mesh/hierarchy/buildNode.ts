import { Box } from "../../box.js";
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

/** What sculpting has made of a node. It is replaced whole, and never changed, so the undo history can keep it. */
export interface SculptedNode {
    /** These take the place of the source's. A parent has them once it has been simplified again. */
    readonly patch?: Patch;
    readonly error?: number;
    /** The ground under a parent has changed since its triangles were chosen. That may have added `drift` metres to its error. */
    readonly isStale: boolean;
    readonly drift: number;
}

/** A node of the balanced binary tree over the leaves from `first` up to `end`. */
export class BuildNode implements MeshNode {
    public readonly bounds = new Box();
    public readonly children: readonly BuildNode[] = [];
    /** Its error before any sculpting. */
    public sourceError = 0;
    /** Its triangles before any sculpting. A parent has none until it is built. */
    public patch?: Patch;
    public sculpted?: SculptedNode;

    public constructor(
        leaves: PreparedMesh["leaves"],
        public readonly first = 0,
        public readonly end = leaves.length,
    ) {
        const { bounds } = this;
        if (end - first === 1) {
            this.patch = leaves[first];
            bounds.include(leaves[first].bounds);
            return;
        }
        const middle = (first + end) / 2;
        this.children = [new BuildNode(leaves, first, middle), new BuildNode(leaves, middle, end)];
        for (const child of this.children) bounds.include(child.bounds);
        this.sourceError = diagonalOf(bounds) * GUESSED_ERROR;
    }

    public get error(): number {
        if (!this.sculpted) return this.sourceError;
        const { error = this.sourceError, drift } = this.sculpted;
        return Math.max(error + drift, ...this.children.map((child) => child.error));
    }

    /**
     * Makes the job that simplifies this node, with copies of all the arrays. The children must be built already.
     * With `isSculpted` it is for the sculpted mesh, and otherwise for the source.
     */
    public jobFor(
        { vertices, spans, leaves }: Pick<PreparedMesh, "vertices" | "spans" | "leaves">,
        hasTiles: boolean,
        isSculpted = false,
    ): ParentJob {
        const patchOf = (node: BuildNode): Patch => (isSculpted && node.sculpted?.patch) || node.patch!;
        const errorOf = (node: BuildNode): number => (isSculpted ? node.error : node.sourceError);
        const reference = this._descendants(MEASURED_LEVELS);
        return {
            children: this.children.map(patchOf).map((patch) => {
                const ids = patch.ids.slice();
                const isShared = new Uint8Array(ids.length);
                for (let at = 0; at < ids.length; at++)
                    if (spans[ids[at] * 2] < this.first || spans[ids[at] * 2 + 1] >= this.end) isShared[at] = 1;
                return { ...toPart({ ...vertices, sky: undefined }, patch), ids, isShared };
            }),
            childError: Math.max(...this.children.map(errorOf)),
            reference: reference.map(patchOf).map((patch) => ({
                positions: gather(vertices.positions, 3, patch.ids),
                indices: patch.indices.slice(),
            })),
            referenceError: Math.max(...reference.map(errorOf)),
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
