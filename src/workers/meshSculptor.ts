import { Box } from "../core/box.js";
import type { History } from "../core/edit/history.js";
import type { MeshGround } from "../core/ground/meshGround.js";
import type { Bvh } from "../core/mesh/bvh.js";
import type { BuildNode } from "../core/mesh/hierarchy/buildNode.js";
import { boundsOf, diagonalOf } from "../core/mesh/hierarchy/patch.js";
import type { MeshOrigin } from "../core/mesh/meshData.js";
import { addOrigin } from "../core/mesh/meshOrigin.js";
import { MAX_BRUSH_TRIANGLES } from "../core/meshSculpting/limits.js";
import { MeshSnapshot } from "../core/meshSculpting/meshSnapshot.js";
import { listChangedVertices, restoreSculpting, saveSculpting } from "../core/meshSculpting/savedSculpting.js";
import { SculptedMesh } from "../core/meshSculpting/sculptedMesh.js";
import type { Dab } from "../core/meshSculpting/sculptLeaves.js";
import { boxOf } from "../core/sculpt/ballBrushes.js";
import type { BallBrush, SavedSculpting, Sculptor } from "../core/sculpt/sculptor.js";
import { TerrainError } from "../core/terrainError.js";
import type { MeshHierarchy } from "./meshHierarchy.js";
import { MeshRefresher, type RefresherOwner } from "./meshRefresher.js";
import { moved } from "./messages.js";
import { STANDBY_MS } from "./scheduler.js";
import type { SculptWorker } from "./sculpt.worker.js";
import { WorkerPool } from "./workerPool.js";
import { loadWorkerAsync } from "./workerScripts.js";

/** The shortest edge that is split, as a fraction of the farthest coordinate. It is 32 steps of a 32-bit float. */
const SHORTEST_EDGE = 2 ** -18;
/** The smallest radius, in those edges. */
const LEAST_RADIUS = 4;
/** A dab's triangles reach out of its ball. The first guess at how far is this fraction of a leaf's diagonal. */
const USUAL_OVERHANG = 1 / 32;

/** Starts sculpting a mesh. `origin` is the point that its positions are measured from, if it is far from zero. */
export async function openMeshSculptorAsync(
    hierarchy: MeshHierarchy,
    ground: MeshGround,
    origin: MeshOrigin | undefined,
    owner: RefresherOwner,
): Promise<Sculptor> {
    // A dab needs this worker and one that builds chunks. Only one thread stands by, so this one must outlast a pause by itself.
    const start = await loadWorkerAsync("sculpt", owner);
    const pool = new WorkerPool<SculptWorker>({ start, signal: owner.signal, size: 1, idleMs: STANDBY_MS });
    const mesh = await SculptedMesh.CreateAsync(hierarchy.source, hierarchy.root, hierarchy.hasTiles);
    // The refresher would not hear of a disposal that came during those waits, and would go on working after it.
    owner.signal.throwIfAborted();
    hierarchy.sculpted = mesh;
    return new MeshSculptor(mesh, ground, origin, pool, new MeshRefresher(mesh, hierarchy, ground.chunks, owner));
}

/** Sends each dab to a worker, and applies the result to the mesh, its queries and the history in one go. */
class MeshSculptor implements Sculptor {
    public constructor(
        private readonly _mesh: SculptedMesh,
        private readonly _ground: MeshGround,
        private readonly _origin: MeshOrigin | undefined,
        private readonly _pool: WorkerPool<SculptWorker>,
        private readonly _refresher: MeshRefresher,
    ) {}

    public async sculptAsync(worldBrush: BallBrush, history: History, signal: AbortSignal): Promise<void> {
        const mesh = this._mesh;
        const brush = this._withOrigin(worldBrush);
        const box = boxOf(brush);
        const [first] = mesh.leavesTouching(box);
        if (!first) return;
        const shortestEdge = this._shortestEdgeFor(brush, first);
        box.grow(USUAL_OVERHANG * diagonalOf(first.bounds));
        for (;;) {
            const leaves = mesh.leavesTouching(box);
            this._checkSize(leaves);
            const { needs, change } = await this._pool.runAsync(
                (worker) => worker.sculpt(moved({ ...mesh.copyLeaves(leaves), brush, shortestEdge })),
                { priority: "edit", signal },
            );
            box.include(needs);
            // Long triangles led into leaves that the worker did not have, so the dab is done again with those too.
            if (mesh.leavesTouching(needs).some((leaf) => !leaves.includes(leaf))) continue;
            if (!change) return;
            await mesh.reserveAsync(change.ends.length / 2);
            signal.throwIfAborted();
            return this._commit(change, leaves, history);
        }
    }

    public clear(history: History): void {
        const mesh = this._mesh;
        const { store, sourceCount } = mesh;
        const ids = listChangedVertices(mesh);
        if (ids.length === 0 && store.count === sourceCount) return;
        const { positions, normals, sourcePositions, sourceNormals } = store.arrays;
        const leaves = mesh.leaves.filter((leaf) => leaf.sculpted);
        const nodes = this._withAncestors(leaves);
        const box = boundsOf(sourcePositions, ids);
        for (const leaf of leaves) box.include(leaf.bounds);
        const snapshot = this._remember(history, nodes, box);
        for (const id of ids) snapshot.keepVertex(id);
        for (let id = sourceCount; id < store.count; id++) snapshot.keepVertex(id);
        this._change(nodes, box, () => {
            for (const id of ids) {
                positions.set(sourcePositions.subarray(3 * id, 3 * id + 3), 3 * id);
                normals.set(sourceNormals.subarray(4 * id, 4 * id + 4), 4 * id);
            }
            store.count = sourceCount;
            for (const node of nodes) node.sculpted = undefined;
        });
    }

    public save(): SavedSculpting | undefined {
        return saveSculpting(this._mesh);
    }

    public async restoreAsync(saved: SavedSculpting): Promise<void> {
        this._refresh(restoreSculpting(this._mesh, saved));
    }

    private _commit(change: NonNullable<Dab["change"]>, jobLeaves: BuildNode[], history: History): void {
        const mesh = this._mesh;
        const firstNew = mesh.store.count;
        const nodes = this._withAncestors(change.leaves.map(({ index }) => jobLeaves[index]));
        const box = new Box().copyFrom(change.box);
        const snapshot = this._remember(history, nodes, box);
        for (const id of change.vertices.ids) snapshot.keepVertex(id);
        for (let id = firstNew; id < firstNew + change.ends.length / 2; id++) snapshot.keepVertex(id);
        const bvhs = new Map(change.leaves.map(({ index, bvh }) => [jobLeaves[index], bvh]));
        const apply = (): void => {
            mesh.addMidpoints(change.ends);
            mesh.setVertices(change.vertices);
            for (const { index, patch } of change.leaves)
                mesh.setLeaf(jobLeaves[index], patch ?? mesh.patchOf(jobLeaves[index]), firstNew);
            mesh.shareSpans(firstNew);
            for (const node of nodes) if (node.children.length > 0) mesh.markStale(node, change.farthest);
        };
        // A worker's boxes are floats that are measured from the origin, so they are of no use to a mesh that has one.
        this._change(nodes, box, apply, this._origin ? undefined : bvhs);
    }

    private _remember(history: History, nodes: BuildNode[], box: Box): MeshSnapshot {
        const snapshot = history.remember(this, () => new MeshSnapshot(this._mesh, this._change.bind(this)));
        for (const node of nodes) snapshot.keepNode(node);
        snapshot.box.include(box);
        return snapshot;
    }

    /** Runs `apply` between the ground's two events. */
    private _change(nodes: BuildNode[], box: Box, apply: () => void, bvhs?: Map<BuildNode, Bvh>): void {
        // The margin makes the box overlap a node that it only touches, or that is quite flat.
        const grown = new Box().copyFrom(box).grow(1e-4 * diagonalOf(box));
        const change = { kind: "shape", boxes: [this._origin ? addOrigin(grown, this._origin) : grown] } as const;
        this._ground.events.beforeChange.notify(change);
        apply();
        this._refresh(nodes, bvhs);
        this._ground.events.afterChange.notify(change);
    }

    private _refresh(nodes: BuildNode[], bvhs?: Map<BuildNode, Bvh>): void {
        this._mesh.refit(nodes);
        const leaves = nodes.filter((node) => node.children.length === 0);
        this._ground.surface.replaceLeaves(new Map(leaves.map((leaf) => [leaf.first, bvhs?.get(leaf)])));
        this._ground.chunks.followTree();
        this._refresher.restart();
    }

    private _withAncestors(leaves: BuildNode[]): BuildNode[] {
        return [...new Set(leaves.flatMap((leaf) => this._mesh.pathTo(leaf)))];
    }

    /** Makes the brush's matrix take positions that are measured from the mesh's origin. */
    private _withOrigin(brush: BallBrush): BallBrush {
        const [x, y, z] = this._origin ?? [0, 0, 0];
        const toWorld = [...brush.toWorld];
        for (let axis = 0; axis < 3; axis++)
            toWorld[12 + axis] += x * toWorld[axis] + y * toWorld[4 + axis] + z * toWorld[8 + axis];
        return { ...brush, toWorld };
    }

    /** In world metres. Throws if the brush is too small for the floats of a leaf that it touches. */
    private _shortestEdgeFor({ radius, toWorld: m }: BallBrush, { bounds }: BuildNode): number {
        const scale = Math.max(Math.hypot(m[0], m[2]), m[5], Math.hypot(m[8], m[10]));
        const shortest =
            SHORTEST_EDGE * scale * Math.max(-bounds.minX, -bounds.minY, -bounds.minZ, bounds.maxX, bounds.maxY, bounds.maxZ);
        if (radius >= LEAST_RADIUS * shortest) return shortest;
        const least = Number((LEAST_RADIUS * shortest).toPrecision(2));
        throw new TerrainError(
            `The brush is too small for this mesh: its radius is ${radius} m, and must be about ${least} m or more.`,
        );
    }

    private _checkSize(leaves: BuildNode[]): void {
        const triangles = leaves.reduce((sum, leaf) => sum + this._mesh.patchOf(leaf).indices.length / 3, 0);
        if (triangles > MAX_BRUSH_TRIANGLES)
            throw new TerrainError(`One edit can reach at most 2 million triangles, and this one reaches ${triangles}.`);
    }
}
