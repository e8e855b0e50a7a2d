// The main thread's part of baking: it copies what lies under a tile, and sends it to the worker.
import type { Remote } from "comlink";
import type { Ground, MeshParts } from "../../../core/ground/ground.js";
import { planOver, windowRound } from "../../../core/heightfield/chunkJobs.js";
import type { HeightfieldChunks } from "../../../core/heightfield/heightfieldChunks.js";
import { PageGrid } from "../../../core/heightfield/pageGrid.js";
import { areaOf } from "../../../core/mesh/meshArea.js";
import type { MeshNode, MeshPart } from "../../../core/mesh/meshData.js";
import { Box } from "../../../core/box.js";
import { boxOver } from "../../../core/scatter/placement.js";
import { cutColorMap, planFor, type SoilPlan } from "../../../core/soil/soilPlan.js";
import type { Page, SurfaceLayer } from "../../../core/tree/chunkData.js";
import { moved } from "../../../workers/messages.js";
import { openPoolAsync, type PoolOwner, type WorkerPool } from "../../../workers/workerPool.js";
import type { GrassWorker } from "../grass.worker.js";
import { readBlocksAsync } from "./readBlocks.js";
import { FIT_DIVISIONS, TILE_CELLS, withBorder, type BakedTile, type TileRequest } from "./tileLayout.js";

/** A worker holds this many tiles at once, since each takes far less than a frame. */
export const JOBS_AT_ONCE = 8;
/** A mesh's node that lies within this many world metres of the exact surface stands in for its leaves. */
const MESH_TOLERANCE = 0.01;
/** Neighbouring tiles need the same parts of a mesh, which may be downloads, so the last few are kept. */
const KEPT_PARTS = 16;

type Bake = (worker: Remote<GrassWorker>) => Promise<BakedTile | undefined>;

/** Bakes grass tiles on any kind of ground. */
export class TileBaker {
    private _pool: Promise<WorkerPool<GrassWorker>> | undefined;
    private readonly _parts = new Map<MeshNode, Promise<MeshPart>>();

    public constructor(
        private readonly _ground: Ground,
        private readonly _owner: PoolOwner,
    ) {}

    /** Resolves to undefined if nothing grows in the tile. `page` is the ground's surface page there, if it has one. */
    public async bakeAsync(request: TileRequest, plan: SoilPlan, page?: Page<SurfaceLayer>): Promise<BakedTile | undefined> {
        this._pool ??= this._openPoolAsync();
        const [pool, bake] = await Promise.all([this._pool, this._prepareAsync(request, plan, page)]);
        return pool.runAsync(bake);
    }

    /** Call when the ground's shape has changed. */
    public forgetShape(): void {
        this._parts.clear();
    }

    /** If the worker's code cannot be loaded, the next tile tries again. */
    private async _openPoolAsync(): Promise<WorkerPool<GrassWorker>> {
        try {
            return await openPoolAsync<GrassWorker>("grass", this._owner, 1, JOBS_AT_ONCE);
        } catch (error) {
            this._pool = undefined;
            throw error;
        }
    }

    private async _prepareAsync(request: TileRequest, plan: SoilPlan, page?: Page<SurfaceLayer>): Promise<Bake> {
        const { parts, edits } = this._ground;
        if (parts) return this._prepareMeshAsync(request, plan, parts);
        if (!edits.blocks) return this._prepareHeightfield(request, plan, page);
        const job = await readBlocksAsync(request, plan, edits.blocks);
        return (worker) => worker.bakeBlocks(job);
    }

    /** The soils are mixed at the texels of the ground's finest pages, so that the two agree. */
    private _prepareHeightfield(request: TileRequest, plan: SoilPlan, page?: Page<SurfaceLayer>): Bake {
        const field = this._ground.heights!;
        const { lattice } = field;
        const area = withBorder(request.area);
        const toPowerOfTwo = (value: number): number => 2 ** Math.round(Math.log2(value));
        const cellsPerStepX = toPowerOfTwo(request.area.width / TILE_CELLS / lattice.cellX);
        const cellsPerStepZ = toPowerOfTwo(request.area.depth / TILE_CELLS / lattice.cellZ);
        const cellsPerStep = Math.min(cellsPerStepX, cellsPerStepZ);
        const cellsPerTexel = Math.max((this._ground.chunks as HeightfieldChunks).finestCellsPerTexel, cellsPerStep);
        const firstOf = (cells: number): number => (Math.floor(cells / cellsPerTexel) - 1) * cellsPerTexel;
        const texels = Math.ceil(Math.max(area.width / lattice.cellX, area.depth / lattice.cellZ) / cellsPerTexel) + 3;
        const square = {
            column: firstOf((area.x - lattice.originX) / lattice.cellX),
            row: firstOf((area.z - lattice.originZ) / lattice.cellZ),
            size: texels * cellsPerTexel,
        };
        const grid = new PageGrid(lattice, square, texels, 0);
        const window = windowRound(grid, Math.max(cellsPerStep / FIT_DIVISIONS, 1));
        return async (worker) => {
            const samples = field.readWindow?.(window) ?? { heights: await field.readHeightsAsync(window) };
            const skyImage = page && { x: page.x, z: page.z, width: page.width, depth: page.depth, ...page.images.sky };
            const sky = skyImage && cutColorMap([skyImage], area, 0);
            const job = { ...request, plan: planOver(plan, grid), lattice, square, texels, window, samples, sky };
            return worker.bakeHeightfield(moved(job));
        };
    }

    private async _prepareMeshAsync(request: TileRequest, plan: SoilPlan, mesh: MeshParts): Promise<Bake> {
        await mesh.whenComplete;
        const area = withBorder(request.area);
        const box = boxOver(area);
        const nodesUnder = (node: MeshNode): MeshNode[] => {
            if (!box.touchesFromAbove(node.bounds)) return [];
            const isFineEnough = node.children.length === 0 || node.error * request.heightScale < MESH_TOLERANCE;
            return isFineEnough ? [node] : node.children.flatMap(nodesUnder);
        };
        const nodes = nodesUnder(mesh.tree.root);
        const parts = await Promise.all(nodes.map((node) => this._loadPartAsync(node, mesh)));
        // Soils are mixed at the vertices, which can lie far beyond the tile.
        const reach = new Box().copyFrom(box);
        for (const { bounds } of nodes) reach.include(bounds);
        const colorMap = plan.colorMap && cutColorMap(plan.colorMap, area, area.width / TILE_CELLS);
        return (worker) =>
            worker.bakeMesh({ ...request, plan: planFor(plan, areaOf(reach), 0), paint: mesh.paint, colorMap, parts });
    }

    private _loadPartAsync(node: MeshNode, { tree }: MeshParts): Promise<MeshPart> {
        const parts = this._parts;
        const loading = parts.get(node) ?? tree.loadAsync(node, this._owner.signal);
        parts.delete(node);
        parts.set(node, loading);
        if (parts.size > KEPT_PARTS) parts.delete(parts.keys().next().value!);
        loading.catch(() => parts.delete(node));
        return loading;
    }
}
