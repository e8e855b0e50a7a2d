// What every source whose ground is a mesh has in common.
import type { ChunkRecipe, MeshChunk } from "../core/mesh/buildMeshChunk.js";
import { blendIntoGround } from "../core/mesh/contact.js";
import type { MeshNode, MeshPart, MeshTree, VertexPaint } from "../core/mesh/meshData.js";
import { createMeshGround, type MeshGround } from "../core/ground/meshGround.js";
import type { MeshChunkBuilder } from "../core/mesh/meshChunks.js";
import { Leaves } from "../core/mesh/surface/leaves.js";
import { MeshSurface } from "../core/mesh/surface/meshSurface.js";
import { checkChoice } from "../core/settings.js";
import { indexOfSoil } from "../core/soil/rules.js";
import { TerrainError } from "../core/terrainError.js";
import type { WorkerPool } from "../workers/workerPool.js";
import type { SourceContext } from "./terrainSource.js";

const STREAMED_AT_ONCE = 24;
const VERTEX_COLORS = ["tint", "weights", "ignore"] as const;
/** If more than this fraction of the vertices are pure black, the colours are treated as masks and not as a tint. */
const MASK_BLACKNESS = 0.25;

export interface MeshPaintOptions {
    /** `"tint"` multiplies the soils by the vertex colours. `"weights"` takes each channel as a soil's share. Default: `"weights"` with `colorSoils`, and otherwise `"tint"`, unless much of the mesh is pure black. */
    vertexColors?: (typeof VERTEX_COLORS)[number];
    /** The soil of red, green, blue and alpha, or null for none. Default: the first three soils. */
    colorSoils?: (string | null)[];
}

export interface MeshGroundSetup extends MeshPaintOptions {
    /** The colours hold a tile map's tint and soil. */
    hasTileMap?: boolean;
    /** Set only for a mesh that is in memory. */
    leafPart?: (node: MeshNode) => MeshPart;
    whenComplete?: Promise<void>;
    /** Builds a node's chunk without bringing its part to this thread. */
    buildAsync?: MeshChunkBuilder["buildAsync"];
}

/** What the worker of every mesh source can do. */
interface ChunkWorker {
    buildChunk(part: MeshPart, recipe: ChunkRecipe): MeshChunk;
}

export function paintOf(
    { colorSoils, vertexColors = colorSoils ? "weights" : "tint", hasTileMap }: MeshGroundSetup,
    soilNames: readonly string[],
): VertexPaint {
    checkChoice("vertexColors", vertexColors, VERTEX_COLORS);
    const names = colorSoils ?? soilNames.slice(0, 3);
    if (!Array.isArray(names) || names.length > 4)
        throw new TerrainError("colorSoils must be an array of at most four soil names.");
    const soils = [0, 1, 2, 3].map((channel) => (names[channel] ? indexOfSoil(names[channel], soilNames, "colorSoils") : -1));
    return { kind: hasTileMap ? "tiles" : vertexColors, soils };
}

/** Artists also use vertex colours as masks for their own shaders. Unlike a tint, a mask is black wherever it is unpainted. */
function areMasks(colors: Uint8Array | undefined): boolean {
    let black = 0;
    for (let at = 0; colors && at < colors.length; at += 4) if (colors[at] + colors[at + 1] + colors[at + 2] === 0) black++;
    return black > (MASK_BLACKNESS * (colors?.length ?? 0)) / 4;
}

export async function openMeshGroundAsync(
    tree: MeshTree,
    pool: WorkerPool<ChunkWorker>,
    setup: MeshGroundSetup,
    context: SourceContext,
): Promise<MeshGround> {
    const { groundBelow } = context;
    const paint = paintOf(setup, context.soilNames);
    if (paint.kind === "tint" && !setup.vertexColors && areMasks((await tree.loadAsync(tree.root, context.signal)).colors))
        paint.kind = "ignore";
    const buildFromPartAsync: MeshChunkBuilder["buildAsync"] = async (node, makeRecipe, signal, isUrgent) => {
        const part = await tree.loadAsync(node, signal);
        if (groundBelow) blendIntoGround(part, groundBelow);
        return pool.runAsync((worker) => worker.buildChunk(part, makeRecipe()), {
            signal,
            priority: isUrgent ? "edit" : "visible",
        });
    };
    return createMeshGround(
        tree,
        new MeshSurface(new Leaves(tree, setup.leafPart, context.onError)),
        {
            // A streamed part spends most of its time on the network.
            concurrency: setup.leafPart ? pool.capacity : STREAMED_AT_ONCE,
            buildAsync: (!groundBelow && setup.buildAsync) || buildFromPartAsync,
            dispose: () => pool.dispose(),
        },
        { paint, whenComplete: setup.whenComplete, canChange: setup.leafPart !== undefined },
    );
}
