import { BuildNode } from "../core/mesh/hierarchy/buildNode.js";
import { diagonalOf, toPart } from "../core/mesh/hierarchy/patch.js";
import type { PreparedMesh } from "../core/mesh/hierarchy/prepareMesh.js";
import { SKY_BATCHES, type SkyScene } from "../core/mesh/hierarchy/skyViews.js";
import type { MeshNode, MeshPart, MeshTree, RawMesh } from "../core/mesh/meshData.js";
import { checkMeshSize } from "../core/mesh/meshSize.js";
import type { RgbaImage } from "../core/soil/soilImages.js";
import { TerrainError } from "../core/terrainError.js";
import { copyInSlicesAsync } from "../core/yieldAsync.js";
import type { HierarchyWorker } from "./hierarchy.worker.js";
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
    readonly triangleCount: number;
    /** A leaf's part at once, in fresh arrays. It may lack `sky` until the hierarchy is complete. */
    leafPart(node: MeshNode): MeshPart;
    /** Resolves when the sky and every parent are done, and the workers have stopped. Nobody has to handle its rejection. */
    readonly whenComplete: Promise<void>;
    readonly isComplete: boolean;
}

/** Copies over several tasks. Jobs get copies, so that they can run again if their worker dies. */
function copyAsync<Values extends Float32Array | Uint32Array | Int8Array | Uint8Array>(values: Values): Promise<Values> {
    return copyInSlicesAsync(values, new (values.constructor as new (length: number) => Values)(values.length));
}

class Hierarchy implements MeshHierarchy {
    public readonly root: BuildNode;
    public readonly triangleCount: number;
    public readonly whenComplete: Promise<void>;
    public isComplete = false;
    private readonly _mesh: Omit<PreparedMesh, "indices" | "positionIds">;
    private readonly _whenLit: Promise<void>;
    private readonly _whenBuilt = new Map<MeshNode, Promise<void>>();
    private _progress = PREPARING;

    public constructor(
        { indices, positionIds, ...mesh }: PreparedMesh,
        public readonly doubleSided: MeshTree["doubleSided"],
        private readonly _pool: WorkerPool<HierarchyWorker>,
        private readonly _options: HierarchyOptions,
    ) {
        this._mesh = mesh;
        this.root = new BuildNode(mesh.leaves);
        this.triangleCount = indices.length / 3;
        this._whenLit = _options.occlusion === false ? Promise.resolve() : this._lightAsync(indices, positionIds);
        this.whenComplete = this._completeAsync();
        this.whenComplete.catch(() => {});
    }

    public leafPart(node: MeshNode): MeshPart {
        return toPart(this._mesh.vertices, (node as BuildNode).patch!);
    }

    public async loadAsync(node: MeshNode, signal: AbortSignal): Promise<MeshPart> {
        signal.throwIfAborted();
        if (!this.isComplete) {
            if (node === this.root) return toPart(this._mesh.vertices, this._mesh.placeholder);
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

    private async _lightAsync(indices: Uint32Array, positionIds: Uint32Array): Promise<void> {
        const { vertices } = this._mesh;
        const diagonal = diagonalOf(this.root.bounds);
        const copySceneAsync = async (): Promise<Omit<SkyScene, "positions">> => ({
            normals: await copyAsync(vertices.normals),
            indices: await copyAsync(indices),
            diagonal,
        });
        const visibility = await Promise.all(
            Array.from({ length: SKY_BATCHES }, async (_, batch) => {
                const bits = await this._pool.runAsync(async (worker) => {
                    const scene = { ...(await copySceneAsync()), positions: await copyAsync(vertices.positions) };
                    return worker.viewSky(moved(scene), batch);
                }, BACKGROUND);
                this._advance(LIGHTING / SKY_BATCHES, "Measuring the sky");
                return bits;
            }),
        );
        vertices.sky = await this._pool.runAsync(async (worker) => {
            const copies = [];
            for (const bits of visibility) copies.push(await copyAsync(bits));
            return worker.skyLight(moved(await copySceneAsync()), moved(await copyAsync(positionIds)), moved(copies));
        }, BACKGROUND);
    }

    private async _buildAsync(node: BuildNode, ancestors: BuildNode[]): Promise<void> {
        if (node.children.length === 0) return;
        const { tileMap, occlusion } = this._options;
        await Promise.all(
            node.children.map((child) => {
                const built = this._buildAsync(child, [node, ...ancestors]);
                this._whenBuilt.set(child, built);
                return built;
            }),
        );
        const { error, ...patch } = await this._pool.runAsync(
            (worker) => worker.buildParent(moved(node.jobFor(this._mesh, tileMap !== undefined))),
            BACKGROUND,
        );
        node.patch = patch;
        node.error = error;
        for (const ancestor of ancestors) ancestor.error = Math.max(ancestor.error, error);
        const share = 0.99 - PREPARING - (occlusion === false ? 0 : LIGHTING);
        this._advance(share / (this._mesh.leaves.length - 1), "Simplifying");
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
