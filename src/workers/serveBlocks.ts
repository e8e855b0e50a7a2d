import type { LandscapeParams } from "../core/generation/landscape.js";
import { TerrainError } from "../core/terrainError.js";
import type { ChunkData } from "../core/tree/chunkData.js";
import { sampleBlocks, type BlockAt } from "../core/voxel/blockSampler.js";
import { unknownBlock } from "../core/voxel/blockTypes.js";
import { BLOCK_WORLD_IDS, createBlockWorld } from "../core/voxel/blockWorld.js";
import { buildVoxelChunk, type VoxelJob } from "../core/voxel/buildVoxelChunk.js";
import { generateStack, type Stack } from "../core/voxel/exactBlocks.js";
import { placeOnBlocks, type BlockPlacementJob } from "../core/voxel/placeOnBlocks.js";
import type { ColumnGenerator, Layers } from "../core/voxel/volume.js";
import { moved } from "./messages.js";
import type { SampleContext } from "./serveGenerator.js";
import { explainThrow, importFunctionAsync, startServing } from "./userFunctions.js";

/** Returns the id of the block whose least corner is at a point of the terrain's own space; 0 is air. */
export type BlockFunction<Params = never> = (x: number, y: number, z: number, params: Params, context: SampleContext) => number;

export interface BlockSetup {
    seed: number;
    params: unknown;
    layers: Layers;
    /** The greatest id that has a type. */
    lastId: number;
    /** Absolute URL of a module that exports `generate`. */
    generateModule?: string;
}

export interface BlockWorker {
    setUp(setup: BlockSetup): Promise<void>;
    buildChunk(job: VoxelJob): ChunkData;
    generateStack(x: number, z: number, layers: Layers): Stack;
    placeObjects(job: BlockPlacementJob): Float32Array;
}

/**
 * Makes this thread a worker for `VoxelSource`.
 * @param generate Your generator. Default: the built-in world.
 */
export function serveBlocks(generate?: BlockFunction): void {
    let generator: ColumnGenerator;
    startServing({
        async setUp(setup) {
            const custom = setup.generateModule
                ? await importFunctionAsync<BlockFunction>("generate", setup.generateModule)
                : generate;
            if (!custom && setup.lastId < BLOCK_WORLD_IDS) {
                throw new TerrainError(
                    `The built-in world uses the block ids up to ${BLOCK_WORLD_IDS}, and blocks has only ${setup.lastId}: start it with ...DEFAULT_BLOCKS.`,
                );
            }
            generator = custom
                ? sampleBlocks(guarded(custom, setup), setup.layers)
                : createBlockWorld(setup.seed, setup.params as LandscapeParams);
        },
        buildChunk: (job) => moved(buildVoxelChunk(job, generator)),
        generateStack: (x, z, layers) => moved(generateStack(generator, x, z, layers)),
        placeObjects: (job) => moved(placeOnBlocks(job, generator)),
    } satisfies BlockWorker);
}

function guarded(generate: BlockFunction, { seed, params, lastId }: BlockSetup): BlockAt {
    const context = { seed, step: 0 };
    return (x, y, z, step) => {
        context.step = step;
        let id: number;
        try {
            id = generate(x, y, z, params as never, context);
        } catch (error) {
            throw explainThrow("generate", [x, y, z], error);
        }
        if (id !== (id & 255) || id > lastId)
            throw unknownBlock(id, lastId, ` that the generate function returned at (${x}, ${y}, ${z})`);
        return id;
    };
}
