import type { EditQueue } from "../core/edit/editQueue.js";
import type { History } from "../core/edit/history.js";
import { BLOCK_WORLD_DEFAULTS, type LandscapeParams } from "../core/generation/landscapeParams.js";
import { BLOCK_WORLD_VERSION } from "../core/generation/versions.js";
import type { Ground } from "../core/ground/ground.js";
import { checkOptionNames } from "../core/optionNames.js";
import { readPoint } from "../core/readPoint.js";
import { checkNumber, checkPositive, describe } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import type { VertexLayout } from "../core/tree/chunkData.js";
import type { Point } from "../core/point.js";
import type { BlockChange, BlockEditor } from "../core/voxel/blockEditor.js";
import { supplyBlockFace } from "../material/blocks/blockFace.js";
import { writeBlockFace } from "../material/blocks/blockFaceCode.js";
import { checkBlocks, DEFAULT_BLOCKS, type BlockType } from "../core/voxel/blockTypes.js";
import type { VoxelBuilder } from "../core/voxel/voxelChunks.js";
import type { BlockFunction, BlockWorker } from "../workers/serveBlocks.js";
import { WorkerPool } from "../workers/workerPool.js";
import { controlGenerator, copyParams } from "./generatorControl.js";
import { TerrainSource, type SourceContext } from "./terrainSource.js";
import { absoluteUrl, hasCode, threadStarterAsync } from "./userThreads.js";

export interface VoxelOptions<Params> {
    /** The same seed gives the same world on every machine. Default 1. */
    seed?: number;
    /** Metres from a camera to which blocks are drawn. Default 2048. */
    viewDistance?: number;
    /** Replaces the built-in world. It is copied into workers as text, so it can use only its arguments and the globals. */
    generate?: BlockFunction<Params>;
    /** In place of `generate`: the URL of a module that exports it. */
    generateModule?: string | URL;
    /**
     * In place of `generate`: starts a worker of your own, whose file calls `ServeBlocks` from "babylon-terrain-system/worker".
     */
    createWorker?: () => Worker;
    /** Data for the generator, or the character of the built-in world. */
    params?: Params;
    /** The kinds of block, for the ids from 1 up. Default: `DEFAULT_BLOCKS`. */
    blocks?: readonly BlockType[];
    /** Cells along the side of a chunk: a power of two from 8 to 128. Default 64. */
    chunkSize?: number;
    /** The lowest block's y, and the first y that is always air. Defaults: -32 and 224. */
    minY?: number;
    maxY?: number;
    /** Levels by which far chunks are generated more finely than they are meshed. Each costs eight times the work. Default 0. */
    previewDetail?: number;
}

const OPTION_NAMES = "seed viewDistance generate generateModule createWorker params blocks chunkSize minY maxY previewDetail";
const MAX_LAYERS = 4096;
const MAX_VIEW_DISTANCE = 2 ** 17;

function copyOfType({ name, soil, top, side, bottom, tint }: BlockType): BlockType {
    return { name, soil, top, side, bottom, tint: tint && { r: tint.r, g: tint.g, b: tint.b } };
}

/** An endless world of blocks: merged and coarse far away, and exact round each camera and focus. */
export class VoxelSource<Params = LandscapeParams> extends TerrainSource {
    /** Of the living terrains that were made from it, the newest last. */
    private readonly _terrains: { editor: BlockEditor; edits: EditQueue }[] = [];

    /**
     * @param options The size, seed, block types and generator of the world. Default: the built-in world.
     */
    public constructor(public readonly options: VoxelOptions<Params> = {}) {
        super();
        supplyBlockFace(writeBlockFace);
    }

    /** @internal */
    public override get _layout(): VertexLayout {
        return "blocks";
    }

    /**
     * Reads one block.
     * @param x The x of a point in the block, in the terrain's own space.
     * @param y That point's y.
     * @param z That point's z.
     * @returns The block's id: 0 for air, and undefined where the world is not exact.
     */
    public getBlock(x: number, y: number, z: number): number | undefined {
        return this._terrains[this._terrains.length - 1]?.editor.blocks.get(Math.floor(x), Math.floor(y), Math.floor(z));
    }

    /**
     * Places or digs one block. It rejects where the world is not exact, and resolves when queries show the change.
     * @param x The x of a point in the block, in the terrain's own space.
     * @param y That point's y.
     * @param z That point's z.
     * @param id The type of block, or 0 to dig.
     */
    public setBlockAsync(x: number, y: number, z: number, id: number): Promise<void> {
        return this.setBlocksAsync([{ x, y, z, id }]);
    }

    /**
     * Changes many blocks at once. If any change is refused, none is made.
     * @param changes The position and new id of each block.
     */
    public async setBlocksAsync(changes: Iterable<BlockChange>): Promise<void> {
        if (!(Symbol.iterator in Object(changes))) throw new TerrainError(`changes must be a list; got ${describe(changes)}.`);
        const copies = Array.from(changes, (change) => ({ ...readPoint("The place of a block", change), id: change?.id }));
        return this._editAsync((editor, history) => editor.set(copies, history));
    }

    /**
     * Sets every block of a box, both corners included.
     * @param from One corner, in the terrain's own space.
     * @param to The opposite corner.
     * @param id The type of block, or 0 to dig.
     */
    public async fillAsync(from: Point, to: Point, id: number): Promise<void> {
        const start = readPoint("from", from);
        const end = readPoint("to", to);
        return this._editAsync((editor, history) => editor.fill(start, end, id, history));
    }

    /** @internal */
    public override async _openAsync(context: SourceContext): Promise<Ground> {
        const { signal, soilNames, onError, onCreated, edits } = context;
        checkOptionNames("VoxelSource", this.options, OPTION_NAMES.split(" "));
        const {
            seed = 1,
            viewDistance = 2048,
            chunkSize = 64,
            minY = -32,
            maxY = 224,
            previewDetail = 0,
            params = {},
        } = this.options;
        const { generate, generateModule, createWorker, blocks = DEFAULT_BLOCKS } = this.options;
        if (!Number.isFinite(seed)) throw new TerrainError(`seed must be a number; got ${describe(seed)}.`);
        if (![8, 16, 32, 64, 128].includes(chunkSize))
            throw new TerrainError(`chunkSize must be a power of two from 8 to 128; got ${describe(chunkSize)}.`);
        checkPositive("viewDistance", viewDistance);
        checkNumber("viewDistance", Math.ceil(viewDistance), 1, MAX_VIEW_DISTANCE, true);
        checkNumber("minY", minY, -(2 ** 20), 2 ** 20, true);
        checkNumber("maxY", maxY, minY + 1, minY + MAX_LAYERS, true);
        checkNumber("previewDetail", previewDetail, 0, 16, true);
        const types = checkBlocks(blocks, soilNames);
        const layers = { minY, maxY };
        const setup = {
            seed,
            params: copyParams(params),
            layers,
            lastId: types.length,
            generateModule: generateModule && absoluteUrl(generateModule),
        };
        const code = { code: generate, module: generateModule, createWorker };
        const options = {
            viewDistance,
            chunkSize,
            minY,
            maxY,
            previewDetail,
            blocks: blocks === DEFAULT_BLOCKS ? undefined : blocks.map(copyOfType),
        };
        context.describe(() => ({
            kind: "voxel",
            options: { ...options, seed: setup.seed, params: setup.params },
            hasCode: hasCode(code),
            generator: BLOCK_WORLD_VERSION,
        }));
        const [start, { createVoxelGround }] = await Promise.all([
            threadStarterAsync("generate", code, "voxel", context),
            import("../core/ground/voxelGround.js"),
        ]);
        const pool = new WorkerPool<BlockWorker>({
            start,
            setUp: (worker) => worker.setUp(setup),
            signal,
        });
        const builder: VoxelBuilder = {
            concurrency: pool.capacity,
            buildAsync: (makeJob, signal, isUrgent) =>
                pool.runAsync((worker) => worker.buildChunk(makeJob()), { signal, priority: isUrgent ? "edit" : "visible" }),
            generateAsync: (x, z, signal) =>
                pool.runAsync((worker) => worker.generateStack(x, z, layers), { signal, priority: "exact" }),
            placeAsync: (makeJob, signal) => pool.runAsync((worker) => worker.placeObjects(makeJob()), { signal }),
            dispose: () => pool.dispose(),
        };
        const ground = createVoxelGround({ ...layers, chunkSize, viewDistance, previewDetail, types }, builder, onError);
        const editor = ground.edits.blocks!;
        context.offerGenerator(
            controlGenerator(
                pool,
                setup,
                hasCode(code) ? undefined : BLOCK_WORLD_DEFAULTS,
                (worker) => worker.generateStack(0, 0, layers),
                () => editor.blocks.reloadAsync(),
            ),
        );
        onCreated(() => {
            const terrain = { editor, edits };
            this._terrains.push(terrain);
            signal.addEventListener("abort", () => this._terrains.splice(this._terrains.indexOf(terrain), 1));
        });
        return ground;
    }

    private async _editAsync(edit: (editor: BlockEditor, history: History) => void): Promise<void> {
        const { editor, edits } = this._terrains.at(-1) ?? {};
        if (!editor) throw new TerrainError("No terrain has been made from this source, or it has been disposed.");
        return edits!.runAsync((history) => edit(editor, history));
    }
}
