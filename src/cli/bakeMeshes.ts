import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { readPngPixels } from "../core/formats/png.js";
import { damaged, unreadable } from "../core/formats/raster.js";
import { toFloatMeshes } from "../core/mesh/floatMeshes.js";
import { diagonalOf } from "../core/mesh/hierarchy/patch.js";
import { gridOver, type FileMesh, type MeshNode } from "../core/mesh/meshData.js";
import { toRgba } from "../core/formats/toRgba.js";
import type { RgbaImage } from "../core/soil/soilImages.js";
import { buildHierarchyAsync } from "../workers/meshHierarchy.js";
import { openBakePool, type BakeContext, type Baked, type BakedNode, type TileFile } from "./bakeContext.js";
import { oddFacingOf, orientMeshes } from "./orientMeshes.js";
import { checkFileAsync } from "./readInput.js";

/** The fractions of the progress bar at which reading ends and at which building ends. */
const READ = 0.05;
const BUILT = 0.92;
const MAX_TILE_MAP_SIDE = 16384;

export async function bakeMeshesAsync(fileMeshes: FileMesh[], context: BakeContext): Promise<Baked> {
    const { options, signal, onProgress } = context;
    orientMeshes(fileMeshes, options);
    const oddFacing = oddFacingOf(fileMeshes, options);
    const floatSpacing = fileMeshes.reduce((most, mesh) => Math.max(most, mesh.floatSpacing ?? 0), 0);
    // Both lists are emptied, so that nothing here keeps the input in memory.
    const { meshes, origin } = toFloatMeshes(fileMeshes.splice(0));
    for (const mesh of meshes) mesh.isDoubleSided ||= options.doubleSided === true;
    const tileMap = options.tileMap === undefined ? undefined : await readTileMapAsync(options.tileMap);
    if (tileMap && !meshes.some(({ uvs }) => uvs))
        throw unreadable(basename(options.input), "it has no UVs, which --tile-map needs");
    const tree = await buildHierarchyAsync(meshes.splice(0), {
        signal,
        tileMap,
        threads: options.threads,
        occlusion: !options.noOcclusion,
        onProgress: (fraction, stage) => onProgress(READ + (BUILT - READ) * fraction, stage),
    });
    await tree.whenComplete;

    const grid = options.exact ? undefined : gridOver(tree.root.bounds);
    const pool = openBakePool(context);
    let requested = 0;
    let written = 0;
    const writeAsync = async (node: MeshNode): Promise<TileFile> => {
        requested++;
        const bytes = await pool.runAsync(async (worker) =>
            worker.encode(await tree.loadAsync(node, signal), grid, { compress: !options.noCompress }),
        );
        onProgress(BUILT + ((1 - BUILT) * ++written) / requested, "Writing tiles");
        return context.writeTile(bytes);
    };
    const bakeNodeAsync = async (node: MeshNode): Promise<BakedNode> => {
        const [file, children] = await Promise.all([writeAsync(node), Promise.all(node.children.map(bakeNodeAsync))]);
        return { bounds: node.bounds, error: node.error, children, ...file };
    };
    const root = await bakeNodeAsync(tree.root);
    // Tiles of floats have no quantisation step, so use the step that a 16-bit grid would have had.
    const step = grid?.step ?? diagonalOf(root.bounds) / 2 ** 16;
    return {
        root,
        grid,
        origin,
        doubleSided: tree.doubleSided,
        colors: tileMap && "tiles",
        triangles: tree.triangleCount,
        inputSpacing: floatSpacing > step ? floatSpacing : undefined,
        oddFacing,
    };
}

async function readTileMapAsync(path: string): Promise<RgbaImage> {
    await checkFileAsync(path);
    const checkSize = (columns: number, rows: number): void => {
        if (Math.max(columns, rows) > MAX_TILE_MAP_SIDE)
            throw unreadable(path, `it is over ${MAX_TILE_MAP_SIDE} pixels on a side`);
    };
    try {
        return toRgba(readPngPixels(await readFile(path), path, checkSize));
    } catch (error) {
        throw damaged(path, "PNG", error);
    }
}
