import { Box, type Extent } from "../box.js";
import { yieldAsync } from "../yieldAsync.js";
import type { BuildNode } from "../mesh/hierarchy/buildNode.js";
import { gatherPoints, gatherWords } from "../mesh/hierarchy/fastGather.js";
import { boundsOf, toPart, type Patch } from "../mesh/hierarchy/patch.js";
import type { PreparedMesh } from "../mesh/hierarchy/prepareMesh.js";
import type { MeshPart } from "../mesh/meshData.js";
import { EdgeSplits } from "./edgeSplits.js";
import type { DabJob, VertexChanges } from "./sculptLeaves.js";
import { ATTRIBUTE_NAMES, average, VertexStore } from "./vertexStore.js";

/** The mesh as it was loaded. Sculpting never changes it, since its levels of detail may still be being built. */
export type SourceMesh = Omit<PreparedMesh, "indices">;

/** A mesh with its sculpting: a copy of all the vertices, and new triangles for the nodes that have changed. */
export class SculptedMesh {
    public readonly store: VertexStore;
    /** How many vertices the source has. Those after them are the midpoints of split edges. */
    public readonly sourceCount: number;
    public readonly leaves: BuildNode[] = [];
    /** Worked out by the first save. */
    public sourceChecksum: number | undefined;

    private constructor(
        public readonly source: SourceMesh,
        public readonly root: BuildNode,
        public readonly hasTiles: boolean,
    ) {
        const { positions, normals, colors } = source.vertices;
        const { positionIds, spans } = source;
        this.sourceCount = positionIds.length;
        const arrays = { positions, normals, sourcePositions: positions, sourceNormals: normals, positionIds, spans, colors };
        this.store = new VertexStore({ ...arrays, ends: new Uint32Array() }, this.sourceCount, hasTiles);
        const collect = (node: BuildNode): unknown =>
            node.children.length > 0 ? node.children.forEach(collect) : this.leaves.push(node);
        collect(root);
    }

    /** Copies the source's vertices, one array in each task. */
    public static async CreateAsync(source: SourceMesh, root: BuildNode, hasTiles: boolean): Promise<SculptedMesh> {
        const mesh = new SculptedMesh(source, root, hasTiles);
        // Asking for one vertex more than the source has makes sure that each array is replaced.
        await mesh.reserveAsync(1);
        return mesh;
    }

    /** Makes room for more vertices, without holding up a frame for long. */
    public async reserveAsync(extra: number): Promise<void> {
        const { store } = this;
        for (const name of ATTRIBUTE_NAMES) {
            const before = store.arrays[name];
            store.reserve(name, store.count + extra);
            if (store.arrays[name] !== before) await yieldAsync();
        }
    }

    /** A node's triangles and their vertices, in fresh arrays. `patch` is given only for the root's placeholder. */
    public partOf(node: BuildNode, patch = this.patchOf(node)): MeshPart {
        this.adoptSky();
        return toPart(this.store.arrays, patch);
    }

    /** Until a parent is simplified again it keeps its old triangles, and splits only the edges that it shares with other nodes. */
    public patchOf(node: BuildNode): Patch {
        const patch = node.sculpted?.patch ?? node.patch!;
        if (!node.sculpted?.isStale || node === this.root) return patch;
        const { store } = this;
        const spans = store.arrays.spans!;
        const splits = new EdgeSplits(store);
        for (let vertex = this.sourceCount; vertex < store.count; vertex++) {
            const first = spans[2 * vertex];
            const last = spans[2 * vertex + 1];
            const mayBeInside = first < node.end && last >= node.first;
            if (mayBeInside && (first < node.first || last >= node.end)) splits.include(vertex);
        }
        return splits.applyToPatch(patch);
    }

    /** The source's sky may be measured only after sculpting has begun. It is then copied, and averaged for the new vertices. */
    public adoptSky(): void {
        const { store } = this;
        const { arrays } = store;
        if (arrays.sky || !this.source.vertices.sky) return;
        const sky = new Int8Array(arrays.normals.length);
        sky.set(this.source.vertices.sky);
        for (let vertex = this.sourceCount; vertex < store.count; vertex++)
            average(sky, 4, arrays.ends[2 * vertex], arrays.ends[2 * vertex + 1], vertex);
        arrays.sky = sky;
    }

    public leavesTouching(box: Extent, node = this.root): BuildNode[] {
        const { bounds } = node;
        if (!bounds.touchesFromAbove(box) || bounds.minY > box.maxY || bounds.maxY < box.minY) return [];
        return node.children.length === 0 ? [node] : node.children.flatMap((child) => this.leavesTouching(box, child));
    }

    /** The nodes from the root down to a leaf. */
    public pathTo(leaf: BuildNode): BuildNode[] {
        const path = [this.root];
        while (path.at(-1) !== leaf) path.push(path.at(-1)!.children.find(({ end }) => leaf.first < end)!);
        return path;
    }

    /** Copies of what a worker needs to sculpt some leaves. */
    public copyLeaves(leaves: BuildNode[]): Pick<DabJob, "leaves" | "vertices" | "vertexCount"> {
        const { arrays, count } = this.store;
        const patches = leaves.map((leaf) => this.patchOf(leaf));
        const ids = new Uint32Array(patches.reduce((sum, patch) => sum + patch.ids.length, 0));
        let end = 0;
        for (const patch of patches) {
            ids.set(patch.ids, end);
            end += patch.ids.length;
        }
        return {
            leaves: patches.map((patch) => ({ ids: patch.ids.slice(), indices: patch.indices.slice() })),
            vertices: {
                positions: gatherPoints(arrays.positions, ids),
                normals: gatherWords(arrays.normals, ids),
                sourcePositions: gatherPoints(arrays.sourcePositions, ids),
                sourceNormals: gatherWords(arrays.sourceNormals, ids),
                positionIds: gatherWords(arrays.positionIds, ids),
            },
            vertexCount: count,
        };
    }

    /** Adds a vertex for each pair of `ends`. The leaves' triangles are not split by this. */
    public addMidpoints(ends: Uint32Array): EdgeSplits {
        const splits = new EdgeSplits(this.store);
        for (let at = 0; at < ends.length; at += 2) splits.split(ends[at], ends[at + 1]);
        return splits;
    }

    public setVertices({ ids, positions, normals }: VertexChanges): void {
        const { arrays } = this.store;
        ids.forEach((id, index) => {
            for (let axis = 0; axis < 3; axis++) arrays.positions[3 * id + axis] = positions[3 * index + axis];
            for (let part = 0; part < 4; part++) arrays.normals[4 * id + part] = normals[4 * index + part];
        });
    }

    /** Gives a leaf new triangles. The vertices from `firstNew` on have just been added. */
    public setLeaf(leaf: BuildNode, patch: Patch, firstNew: number): void {
        leaf.sculpted = { patch, drift: 0, isStale: false };
        const spans = this.store.arrays.spans!;
        const { positionIds } = this.store.arrays;
        for (const id of patch.ids) {
            if (id < firstNew) continue;
            const at = 2 * positionIds[id];
            spans[at] = Math.min(spans[at], leaf.first);
            spans[at + 1] = Math.max(spans[at + 1], leaf.first);
        }
    }

    /** Call after `setLeaf` for all leaves. It gives each new vertex the span of the first one at its position. */
    public shareSpans(firstNew: number): void {
        const { spans, positionIds } = this.store.arrays;
        for (let id = firstNew; id < this.store.count; id++)
            spans!.copyWithin(2 * id, 2 * positionIds[id], 2 * positionIds[id] + 2);
    }

    /** Notes that no vertex under a parent has moved by more than `farthest`. It and the exact surface may have moved apart by twice that. */
    public markStale(parent: BuildNode, farthest: number): void {
        parent.sculpted = { ...parent.sculpted, drift: (parent.sculpted?.drift ?? 0) + 2 * farthest, isStale: true };
    }

    /** Fits the bounds of some nodes, which must include all of their ancestors. */
    public refit(nodes: Iterable<BuildNode>): void {
        const smallestFirst = [...nodes].sort((a, b) => a.end - a.first - (b.end - b.first));
        for (const node of smallestFirst) {
            const bounds = node.children.length > 0 ? new Box() : boundsOf(this.store.arrays.positions, this.patchOf(node).ids);
            for (const child of node.children) bounds.include(child.bounds);
            node.bounds.copyFrom(bounds);
        }
    }
}
