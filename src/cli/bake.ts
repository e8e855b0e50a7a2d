import { writeTileset } from "../core/formats/tiles/tileset.js";
import { refuseFlags, type BakeOptions } from "./arguments.js";
import type { BakeContext, Baked, BakedNode } from "./bakeContext.js";
import { bakeMeshesAsync } from "./bakeMeshes.js";
import { bakeHeightmapAsync } from "./heightmap/bakeHeightmap.js";
import type { OutputFolder } from "./outputFolder.js";
import { kindOfAsync, readMeshesAsync } from "./readInput.js";

export interface Summary extends Pick<Baked, "origin" | "inputSpacing" | "oddFacing"> {
    /** The number of triangles in the finest tiles. */
    triangles: number;
    tiles: number;
    levels: number;
    bytes: number;
    /** The step, in metres, to which positions are quantised. Undefined if they are stored as floats. */
    step?: number;
    /** For a heightmap, how far in metres the finest tiles may lie from the samples. */
    tolerance?: number;
}

const levelsUnder = (node: BakedNode): number => 1 + Math.max(0, ...node.children.map(levelsUnder));

export async function bakeAsync(
    options: BakeOptions,
    output: OutputFolder,
    signal: AbortSignal,
    onProgress: BakeContext["onProgress"],
): Promise<Summary> {
    const kind = await kindOfAsync(options.input);
    refuseFlags(options, kind === "heightmap" ? "Meshes" : "Heightmaps");
    await output.openAsync();

    const written = { tiles: 0, bytes: 0 };
    const writeTile: BakeContext["writeTile"] = (tile) => {
        written.tiles++;
        written.bytes += tile.length;
        return { uri: output.writeTile(tile), bytes: tile.length };
    };
    const context = { options, signal, onProgress, writeTile };
    onProgress(0, "Reading the input");
    const baked =
        kind === "heightmap"
            ? await bakeHeightmapAsync(context)
            : await bakeMeshesAsync(await readMeshesAsync(options.input, kind, options.up), context);

    const { root, grid } = baked;
    const json = writeTileset(
        root,
        (node) => (node as BakedNode).uri,
        (node) => (node as BakedNode).bytes,
        baked,
    );
    const tileset = Buffer.from(JSON.stringify(json));
    output.commit(tileset);
    const bytes = written.bytes + tileset.length;
    return { ...baked, tiles: written.tiles, levels: levelsUnder(root), bytes, step: grid?.step };
}
