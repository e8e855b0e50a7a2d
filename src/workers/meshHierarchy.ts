import { BuildNode } from "../core/mesh/hierarchy/buildNode.js";
import { diagonalOf, toPart } from "../core/mesh/hierarchy/patch.js";
import type { PreparedMesh } from "../core/mesh/hierarchy/prepareMesh.js";
import { SKY_BATCHES, skySideFor } from "../core/mesh/hierarchy/skyViews.js";
import type { MeshNode, MeshPart, MeshTree, RawMesh } from "../core/mesh/meshData.js";
import { checkMeshSize } from "../core/mesh/meshSize.js";
import type { SculptedMesh, SourceMesh } from "../core/meshSculpting/sculptedMesh.js";
import type { RgbaImage } from "../core/soil/soilImages.js";
import { TerrainError } from "../core/terrainError.js";
import type { HierarchyWorker } from "./hierarchy.worker.js";
import { measureSkyAsync } from "./measureSky.js";
import { moved } from "./messages.js";
import { openPoolAsync, type PoolOwner, type WorkerPool } from "./workerPool.js";

/** A mesh with fewer triangles is finished too soon to need a provisional root. */
const SMALL_MESH = 30_000;
/** The time to transfer buffers grows with the square of their number, so more meshes than this are copied. */
const MAX_TRANSFERRED_MESHES = 1000;
/** The fractions of the progress that these stages take. Simplifying takes the rest. */
const PREPARING = 0.15;
const LIGHTING = 0.3;
/** A rough root is drawn meanwhile, so other terrains' visible ground goes first. */
const BACKGROUND = { priority: "background" } as const;
const FAILURE = "The mesh's levels of detail could not be built";

export interface HierarchyOptions extends PoolOwner {
    threads?: number;
    onProgress?(fraction: number, stage: string): void;
    /** RGBA, top row first. It is sampled through the meshes' UVs into `colors`. Alpha is a soil's index, or 255 for none. */
    tileMap?: RgbaImage;
    /** Whether to work out `sky`. Defaults to true. */
    occlusion?: boolean;
}

/** Until it is complete, the root's part is a rough one, and errors are guesses for the nodes that have not loaded. */
export interface MeshHierarchy extends MeshTree {
    readonly root: BuildNode;
    readonly triangleCount: number;
    readonly source: SourceMesh;
    /** The vertex colours come from a tile map. */
    readonly hasTiles: boolean;
    /** The size of the depth maps that the sky was measured with. */
    readonly skySize: { side: number; diagonal: number };
    /** Once this is set, all parts come from it. */
    sculpted?: SculptedMesh;
    /** A leaf's part at once, in fresh arrays. It may lack `sky` until the hierarchy is complete. */
    leafPart(node: MeshNode): MeshPart;
    /** Resolves when the sky and every parent are done, and the workers have stopped. Nobody has to handle its rejection. */
    readonly whenComplete: Promise<void>;
    readonly isComplete: boolean;
}

class Hierarchy implements MeshHierarchy {
    public readonly root: BuildNode;
    public readonly triangleCount: number;
    public readonly whenComplete: Promise<void>;
    public isComplete = false;
    public readonly source: SourceMesh;
    public readonly hasTiles: boolean;
    public readonly skySize: MeshHierarchy["skySize"];
    public sculpted?: SculptedMesh;
    private readonly _whenLit: Promise<void>;
    private readonly _whenBuilt = new Map<MeshNode, Promise<void>>();
    private _progress = PREPARING;

    public constructor(
        { indices, ...mesh }: PreparedMesh,
        public readonly doubleSided: MeshTree["doubleSided"],
        private readonly _pool: WorkerPool<HierarchyWorker>,
        private readonly _options: HierarchyOptions,
    ) {
        this.source = mesh;
        this.root = new BuildNode(mesh.leaves);
        this.triangleCount = indices.length / 3;
        this.hasTiles = _options.tileMap !== undefined;
        this.skySize = { side: skySideFor(indices), diagonal: diagonalOf(this.root.bounds) };
        this._whenLit = _options.occlusion === false ? Promise.resolve() : this._lightAsync(indices);
        this.whenComplete = this._completeAsync();
        this.whenComplete.catch(() => {});
    }

    public leafPart(node: MeshNode): MeshPart {
        return this.sculpted?.partOf(node as BuildNode) ?? toPart(this.source.vertices, (node as BuildNode).patch!);
    }

    public async loadAsync(node: MeshNode, signal: AbortSignal): Promise<MeshPart> {
        signal.throwIfAborted();
        if (!this.isComplete) {
            const { vertices, placeholder } = this.source;
            if (node === this.root) return this.sculpted?.partOf(this.root, placeholder) ?? toPart(vertices, placeholder);
            await new Promise((resolve, reject) => {
                const abort = (): void => reject(signal.reason);
                signal.addEventListener("abort", abort);
                Promise.all([this._whenLit, this._whenBuilt.get(node)])
                    .catch(() => this.whenComplete)
                    .then(resolve, reject)
                    .finally(() => signal.removeEventListener("abort", abort));
            });
        }
        return this.leafPart(node);
    }

    private async _completeAsync(): Promise<void> {
        try {
            await Promise.all([this._whenLit, this._buildAsync(this.root, [])]);
        } catch (error) {
            throw TerrainError.From(error, FAILURE);
        } finally {
            this._pool.dispose();
        }
        this.isComplete = true;
        this._options.onProgress?.(1, "Done");
    }

    private async _lightAsync(indices: Uint32Array): Promise<void> {
        const { vertices, positionIds } = this.source;
        const scene = { positions: vertices.positions, normals: vertices.normals, indices, ...this.skySize };
        const onBatch = (): void => this._advance(LIGHTING / SKY_BATCHES, "Measuring the sky");
        vertices.sky = await measureSkyAsync(this._pool, scene, positionIds, { onBatch });
    }

    private async _buildAsync(node: BuildNode, ancestors: BuildNode[]): Promise<void> {
        if (node.children.length === 0) return;
        const { occlusion } = this._options;
        await Promise.all(
            node.children.map((child) => {
                const built = this._buildAsync(child, [node, ...ancestors]);
                this._whenBuilt.set(child, built);
                return built;
            }),
        );
        const { error, ...patch } = await this._pool.runAsync(
            (worker) => worker.buildParent(moved(node.jobFor(this.source, this.hasTiles))),
            BACKGROUND,
        );
        node.patch = patch;
        node.sourceError = error;
        for (const ancestor of ancestors) ancestor.sourceError = Math.max(ancestor.sourceError, error);
        const share = 0.99 - PREPARING - (occlusion === false ? 0 : LIGHTING);
        this._advance(share / (this.source.leaves.length - 1), "Simplifying");
    }

    private _advance(share: number, stage: string): void {
        this._progress += share;
        this._options.onProgress?.(this._progress, stage);
    }
}

/** Resolves as soon as the leaves and a rough provisional root exist. Takes ownership of the meshes' arrays. */
export async function buildHierarchyAsync(meshes: RawMesh[], options: HierarchyOptions): Promise<MeshHierarchy> {
    checkMeshSize(meshes, ({ indices }) => indices.length);
    const doubleSidedCount = meshes.filter(({ isDoubleSided }) => isDoubleSided).length;
    const pool = await openPoolAsync<HierarchyWorker>("hierarchy", options, options.threads);
    try {
        options.onProgress?.(0, "Welding");
        const input = meshes.length > MAX_TRANSFERRED_MESHES ? meshes : moved(meshes);
        const mesh = await pool.runAsync((worker) => worker.prepare(input, options.tileMap), { attempts: 1 });
        options.onProgress?.(PREPARING, "Welding");
        const doubleSided = doubleSidedCount === 0 ? "none" : doubleSidedCount < meshes.length ? "some" : "all";
        const hierarchy = new Hierarchy(mesh, doubleSided, pool, options);
        if (hierarchy.triangleCount < SMALL_MESH) await hierarchy.whenComplete;
        return hierarchy;
    } catch (error) {
        pool.dispose();
        throw TerrainError.From(error, FAILURE);
    }
}
