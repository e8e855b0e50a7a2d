// The built-in world of blocks, streamed as a game would have it.
import { TerrainSystem, VoxelSource } from "../src/index.js";
import type { ChunkTree } from "../src/core/tree/chunkTree.js";
import { heapBytesAsync } from "./lodCases.js";
import { pause, Stage, type StageOptions } from "./stage.js";
import { contextOf } from "./context.js";

export interface VoxelCaseOptions extends StageOptions {
    viewDistance: number;
    /** Of the camera, which is over the origin. */
    altitude: number;
    blockPixels?: number;
}

const FRAME_MS = 1000 / 60;
const HEADINGS = 12;
const SPEED = 300;
const FLIGHT = 6000;
const DIGS = 12;

/** Runs frames at 60 Hz. Drawing in software would set the pace and starve the workers, so only `drawn` frames reach WebGL's draw calls. */
class Game {
    public readonly source: VoxelSource;
    public terrain!: TerrainSystem;
    private _isDrawing = false;
    private _due = 0;

    private constructor(
        public readonly stage: Stage,
        private readonly _options: VoxelCaseOptions,
    ) {
        this.source = new VoxelSource({ viewDistance: _options.viewDistance });
        const { engine } = stage;
        const draw = engine.drawElementsType.bind(engine);
        engine.drawElementsType = (...values) => void (this._isDrawing && draw(...values));
        const clear = engine.clear.bind(engine);
        engine.clear = (...values) => void (this._isDrawing && clear(...values));
        this.face(0);
    }

    public static async OpenAsync(options: VoxelCaseOptions): Promise<Game> {
        const stage = await Stage.OpenAsync(options);
        await stage.frameAsync();
        return new Game(stage, options);
    }

    public get tree(): ChunkTree {
        return contextOf(this.terrain).renderer.tree;
    }

    /** The first heading is towards the nearest mountains. */
    public face(heading: number): void {
        const { altitude } = this._options;
        const angle = (2 * Math.PI * heading) / HEADINGS - 0.5;
        this.stage.look([
            [0, altitude, 0],
            [600 * Math.sin(angle), Math.min(altitude, 60), 600 * Math.cos(angle)],
        ]);
    }

    public async createAsync(): Promise<void> {
        const { blockPixels } = this._options;
        const options = { source: this.source, ...(blockPixels && { blockPixels }) };
        this.terrain = await TerrainSystem.CreateAsync("blocks", options, this.stage.scene);
    }

    public async frameAsync(): Promise<void> {
        this._due = Math.max(this._due + FRAME_MS, performance.now());
        await pause(this._due - performance.now());
        this.stage.render();
    }

    public async settleAsync(): Promise<void> {
        const deadline = performance.now() + 200_000;
        do {
            if (performance.now() > deadline) throw new Error("The blocks did not settle.");
            await this.frameAsync();
        } while (!this.tree.isSettled || this.terrain.stats.pending > 0);
    }

    /** Really draws one pixel, and returns whether it shows the background. */
    public async isSkyAtCentreAsync(): Promise<boolean> {
        const { engine, canvas } = this.stage;
        const x = canvas.width / 2;
        const y = canvas.height / 2;
        engine.enableScissor(x, y, 1, 1);
        this._isDrawing = true;
        this.stage.render();
        this._isDrawing = false;
        engine.disableScissor();
        const [red, green, blue] = (await engine.readPixels(x, y, 1, 1)) as Uint8Array;
        return red === 255 && green === 0 && blue === 255;
    }

    /** The size of the blocks that are shown over a place, or Infinity if none are. */
    public blockSizeAt(x: number, z: number): number {
        const covering = this.tree.selection.chosen
            .toArray()
            .filter(({ bounds }) => x >= bounds.minX && x <= bounds.maxX && z >= bounds.minZ && z <= bounds.maxZ);
        return Math.min(...covering.map(({ blockSize, draft }) => (draft ? 2 * blockSize : blockSize)));
    }

    /** Whether there is ground under the camera, and all round it at the view distance. */
    public get hasHorizon(): boolean {
        const { x, z } = this.stage.camera.position;
        return Array.from({ length: HEADINGS + 1 }, (_, heading) => {
            const angle = (2 * Math.PI * heading) / HEADINGS;
            const reach = heading < HEADINGS ? this._options.viewDistance : 0;
            return this.blockSizeAt(x + reach * Math.sin(angle), z + reach * Math.cos(angle));
        }).every(Number.isFinite);
    }
}

/** From an empty scene to full detail. With `turns`, draws are the most over all headings. */
export async function voxelView(options: VoxelCaseOptions & { turns?: boolean }): Promise<Record<string, number>> {
    const game = await Game.OpenAsync(options);
    const counter = game.stage.counter!;
    const start = performance.now();
    await game.createAsync();
    do await game.frameAsync();
    while (!game.hasHorizon);
    const horizon = performance.now() - start;
    await game.settleAsync();
    const filled = performance.now() - start;
    const leaves = game.tree.selection.chosen.toArray().filter(({ isLeaf }) => isLeaf);
    const exactArea = new Set(leaves.map(({ bounds }) => `${bounds.minX} ${bounds.minZ}`)).size * 64 ** 2;
    await game.isSkyAtCentreAsync();
    const { drawCalls, triangles, geometryBytes } = counter;
    if (triangles === 0) throw new Error("No block was drawn.");
    const result = { horizon, filled, exactArea, drawCalls, triangles, geometryBytes };
    if (!options.turns) return result;
    const turned = { heap: await heapBytesAsync(), mostDraws: drawCalls };
    for (let heading = 1; heading < HEADINGS; heading++) {
        game.face(heading);
        await game.settleAsync();
        await game.frameAsync();
        turned.mostDraws = Math.max(turned.mostDraws, game.terrain.stats.drawCalls);
    }
    return { ...result, ...turned, turnedBytes: counter.geometryBytes, turnedHeap: await heapBytesAsync() };
}

/** Digs blocks that were placed against the sky, in chunks that hold ground; half of them are at a corner of four chunks. */
export async function voxelDig(options: VoxelCaseOptions): Promise<Record<string, number>> {
    const game = await Game.OpenAsync(options);
    await game.createAsync();
    await game.settleAsync();
    let most = 0;
    for (let dig = 0; dig < DIGS; dig++) {
        const [x, z] = dig % 2 ? [0, 0] : [2 + dig, 5];
        const y = game.terrain.getHeightAtCoordinates(x, z)! + 4;
        game.stage.look([
            [x + 0.5, y - 2, z - 0.5],
            [x + 0.5, y + 0.5, z + 0.5],
        ]);
        await game.source.setBlockAsync(x, y, z, 1);
        await game.settleAsync();
        if (await game.isSkyAtCentreAsync()) throw new Error("The placed block does not show.");
        await game.settleAsync();
        const { revision } = game.tree;
        await game.source.setBlockAsync(x, y, z, 0);
        let frames = 0;
        for (; game.tree.revision === revision && frames < 600; frames++) await game.frameAsync();
        if (!(await game.isSkyAtCentreAsync())) throw new Error("The dug block still shows.");
        most = Math.max(most, frames);
    }
    return { frames: most };
}

export async function voxelFlight(options: VoxelCaseOptions): Promise<Record<string, number>> {
    const game = await Game.OpenAsync(options);
    await game.createAsync();
    await game.settleAsync();
    const { position } = game.stage.camera;
    const result = { frames: 0, framesWithoutGround: 0, largestBlock: 0, geometryBytes: 0 };
    for (let start = performance.now(), flown = 0; flown < FLIGHT; flown = ((performance.now() - start) / 1000) * SPEED) {
        position.set(flown * Math.sin(-0.5), options.altitude, flown * Math.cos(-0.5));
        await game.frameAsync();
        result.frames++;
        if (!game.hasHorizon || game.terrain.stats.triangles === 0) result.framesWithoutGround++;
        result.largestBlock = Math.max(result.largestBlock, game.blockSizeAt(position.x, position.z));
        result.geometryBytes = Math.max(result.geometryBytes, game.stage.counter!.geometryBytes);
    }
    return result;
}
