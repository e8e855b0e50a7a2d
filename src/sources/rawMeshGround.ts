import type { Ground } from "../core/ground/ground.js";
import type { MeshOrigin, RawMesh } from "../core/mesh/meshData.js";
import { placeTree } from "../core/mesh/meshOrigin.js";
import type { LazySculptor } from "../core/sculpt/sculptor.js";
import { checkSetting } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import { loadSoilMapsAsync } from "../material/soilMaps.js";
import type { MeshWorker } from "../workers/mesh.worker.js";
import { buildHierarchyAsync } from "../workers/meshHierarchy.js";
import { openPoolAsync } from "../workers/workerPool.js";
import { openMeshGroundAsync, paintOf, type MeshPaintOptions } from "./meshGrounds.js";
import type { SourceContext } from "./terrainSource.js";

export interface MeshOptions extends MeshPaintOptions {
    /** The URL of an image that is read through the meshes' UVs: a tint in RGB, and in alpha a soil's index, or 255 to leave it to the rules. */
    tileMap?: string;
    /** Bakes ambient occlusion and the cone of open sky into the vertices. Default true. */
    occlusion?: boolean;
}

/**
 * Builds the levels of detail of some meshes in workers. Resolves once queries are exact and there is a placeholder root to draw.
 * `origin` is the point that their positions are measured from.
 */
export async function openRawMeshGroundAsync(
    meshes: RawMesh[],
    options: MeshOptions,
    context: SourceContext,
    origin?: MeshOrigin,
): Promise<Ground> {
    const { signal, workersUrl, onProgress, onError, soilNames } = context;
    checkSetting("occlusion", { label: "occlusion", default: true }, options.occlusion ?? true);
    // A mesh without colours would otherwise be white, which means full weight for every soil.
    if (paintOf(options, soilNames).kind === "weights" && meshes.some(({ colors }) => colors))
        for (const mesh of meshes) mesh.colors ??= new Uint8Array(4 * Math.floor(mesh.positions.length / 3));
    const [map] = await loadSoilMapsAsync({ tileMap: options.tileMap }, soilNames, context);
    const tileMap = map && { data: map.pixels, columns: map.columns, rows: map.rows };
    const tree = await buildHierarchyAsync(meshes, { signal, workersUrl, onProgress, tileMap, occlusion: options.occlusion });
    const report = (error: unknown): void => {
        if (!signal.aborted) onError(TerrainError.From(error, "The mesh's levels could not be built"));
    };
    const whenComplete = tree.isComplete ? undefined : tree.whenComplete.catch(report);
    const placed = origin ? placeTree(tree, origin) : tree;
    const ground = await openMeshGroundAsync(
        placed,
        await openPoolAsync<MeshWorker>("mesh", context),
        { ...options, hasTileMap: map !== undefined, leafPart: (node) => placed.leafPart(node), whenComplete },
        context,
    );
    const sculptor: LazySculptor = {
        async loadAsync() {
            const { openMeshSculptorAsync } = await import("../workers/meshSculptor.js");
            sculptor.loaded ??= await openMeshSculptorAsync(tree, ground, origin, { signal, workersUrl, onError });
            return sculptor.loaded;
        },
    };
    return { ...ground, edits: { ...ground.edits, unsupported: {}, sculptor } };
}
