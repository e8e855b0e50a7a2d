import { Box } from "../box.js";
import type { Snapshot } from "../edit/history.js";
import type { BuildNode, SculptedNode } from "../mesh/hierarchy/buildNode.js";
import type { SculptedMesh } from "./sculptedMesh.js";
import { ATTRIBUTE_NAMES, ATTRIBUTE_SIZES, BLOCK, type AttributeName } from "./vertexStore.js";

/** What can change in a vertex of the source. The sky is left out, since it is measured again after every change. */
const OF_SOURCE_VERTEX: AttributeName[] = ["positions", "normals"];
/** An added vertex can be dropped, and its place taken by another. */
const OF_ADDED_VERTEX = ATTRIBUTE_NAMES.filter((name) => name !== "sky");

/** The other state of the vertices and nodes that one undo step changes. */
export class MeshSnapshot implements Snapshot {
    public bytes = 0;
    /** Holds everything that differs between the two states. */
    public readonly box = new Box();
    private _count: number;
    private readonly _blocks = new Map<number, Map<AttributeName, ArrayLike<number>>>();
    private readonly _nodes = new Map<BuildNode, SculptedNode | undefined>();

    /** `change` must call `exchange`, and tell the rest of the terrain which nodes changed. */
    public constructor(
        private readonly _mesh: SculptedMesh,
        private readonly _change: (nodes: BuildNode[], box: Box, exchange: () => void) => void,
    ) {
        this._count = _mesh.store.count;
    }

    /** Call before changing a vertex, or adding it. */
    public keepVertex(vertex: number): void {
        const block = Math.floor(vertex / BLOCK);
        if (this._blocks.has(block)) return;
        const copy = this._copyBlock(block);
        this._blocks.set(block, copy);
        for (const values of copy.values()) this.bytes += (values as Uint8Array).byteLength;
    }

    /** Call before changing a node. */
    public keepNode(node: BuildNode): void {
        if (this._nodes.has(node)) return;
        this._nodes.set(node, node.sculpted);
        const patch = node.sculpted?.patch;
        if (patch) this.bytes += patch.ids.byteLength + patch.indices.byteLength;
    }

    public swap(): void {
        this._change([...this._nodes.keys()], this.box, () => {
            const { store } = this._mesh;
            const { count } = store;
            store.count = this._count;
            this._count = count;
            for (const [block, other] of this._blocks) {
                this._blocks.set(block, this._copyBlock(block));
                for (const [name, values] of other) store.arrays[name]!.set(values, block * BLOCK * ATTRIBUTE_SIZES[name]);
            }
            for (const [node, other] of this._nodes) {
                this._nodes.set(node, node.sculpted);
                node.sculpted = other;
            }
        });
    }

    private _copyBlock(block: number): Map<AttributeName, ArrayLike<number>> {
        const copy = new Map<AttributeName, ArrayLike<number>>();
        const isOfSource = (block + 1) * BLOCK <= this._mesh.sourceCount;
        for (const name of isOfSource ? OF_SOURCE_VERTEX : OF_ADDED_VERTEX) {
            const length = BLOCK * ATTRIBUTE_SIZES[name];
            const values = this._mesh.store.arrays[name];
            if (values) copy.set(name, values.slice(block * length, (block + 1) * length));
        }
        return copy;
    }
}
