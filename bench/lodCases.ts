// The cases about geometry and streaming. Each runs in a fresh page.
import "@babylonjs/core/Engines/thinEngine.scissor.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { HeightmapSource, TerrainSystem, type TerrainOptions } from "../src/index.js";
import { backingTo, loadMapAsync, viewOf, viewsInside, type BenchMap, type MapName, type ViewName } from "./maps.js";
import { compareOutlines, type OutlineReport } from "./outline.js";
import { median, pause, PIXEL_ERROR, Stage, type StageOptions } from "./stage.js";
import { gridMesh, prepareStockChunks, prepareStockGround } from "./stock.js";
import { contextOf } from "./context.js";

export interface SceneOptions extends StageOptions {
    map: MapName;
    view: ViewName;
    contender: "ours" | "chunks" | "ground";
    settings?: TerrainOptions;
}

export function createOursAsync(
    { heights, samples, width }: BenchMap,
    stage: Stage,
    options: TerrainOptions = {},
): Promise<TerrainSystem> {
    const source = new HeightmapSource({ heights, columns: samples, rows: samples }, { width });
    const pixelError = options.preset ? undefined : PIXEL_ERROR;
    return TerrainSystem.CreateAsync("terrain", { source, pixelError, ...options }, stage.scene);
}

/** Bytes held by the page and its workers, after a collection. */
export async function heapBytesAsync(): Promise<number> {
    return (
        await (
            performance as unknown as { measureUserAgentSpecificMemory(): Promise<{ bytes: number }> }
        ).measureUserAgentSpecificMemory()
    ).bytes;
}

export async function openStageAsync(options: SceneOptions): Promise<{ map: BenchMap; stage: Stage }> {
    const [map, stage] = await Promise.all([loadMapAsync(options.map), Stage.OpenAsync(options)]);
    stage.camera.maxZ = Math.max(stage.camera.maxZ, 2 * map.width);
    stage.look(viewOf(map, options.view));
    await stage.frameAsync();
    return { map, stage };
}

/** Loads one contender from heights in memory, and reports what it costs once settled. */
export async function load(options: SceneOptions): Promise<Record<string, number>> {
    const { map, stage } = await openStageAsync(options);
    const heapBefore = await heapBytesAsync();
    const { contender } = options;
    const chunks = contender === "chunks" ? prepareStockChunks(map) : undefined;
    let ground = contender === "ground" ? prepareStockGround(map) : undefined;

    const start = performance.now();
    const terrain = contender === "ours" ? await createOursAsync(map, stage, options.settings) : undefined;
    chunks?.(stage, new StandardMaterial("stock", stage.scene));
    if (ground) ground(stage.scene).material = new StandardMaterial("stock", stage.scene);
    ground = undefined;
    const counter = stage.counter!;
    for (await stage.frameAsync(); counter.triangles === 0; await stage.frameAsync()) await pause();
    const firstGround = performance.now() - start;

    await stage.settleAsync(terrain);
    const settled = performance.now() - start;
    const frames = [await stage.frameAsync(), await stage.frameAsync(), await stage.frameAsync()];
    // Ours keeps a copy of the heights, which the others leave with the caller.
    const heap = (await heapBytesAsync()) - heapBefore - (terrain ? map.heights.byteLength : 0);
    const { triangles, drawCalls, geometryBytes, allBytes } = counter;
    const overBudget = Number(terrain?.stats.overBudget ?? false);
    return {
        firstGround,
        settled,
        frame: median(frames),
        triangles,
        drawCalls,
        geometryBytes,
        allBytes,
        heap,
        overBudget,
        kept: map.heights.length,
    };
}

/**
 * The most triangles and geometry that ours needs from any of the usual views, from eye height inside the map, and while a camera
 * backs across the map to `worst`. A camera that moves back needs the most, since what it leaves is merged and freed late.
 */
export async function worstView(
    options: SceneOptions & { worst: [number[], number[]] },
): Promise<{ triangles: number; geometryBytes: number }> {
    const { map, stage } = await openStageAsync(options);
    const worst = { triangles: 0, geometryBytes: 0 };
    const views = [viewOf(map, "ground"), viewOf(map, "corner"), viewOf(map, "high"), ...viewsInside(map)];
    const journeys = [...views.map((view) => [view]), backingTo(map, options.worst)];
    // Only the counts matter, so the frames fill one pixel.
    stage.engine.enableScissor(0, 0, 1, 1);
    for (const journey of journeys) {
        stage.look(journey[0]);
        // A new terrain has no chunks left over from the last journey.
        const terrain = await createOursAsync(map, stage, { soilTextureSize: 32 });
        for (const view of journey) {
            stage.look(view);
            await stage.settleAsync(terrain);
            worst.triangles = Math.max(worst.triangles, stage.counter!.triangles);
            worst.geometryBytes = Math.max(worst.geometryBytes, terrain.stats.geometryBytes);
        }
        terrain.dispose();
    }
    return worst;
}

/** Streams with frames running, between two marks that the driver looks for in its trace. */
export async function stream(options: SceneOptions): Promise<void> {
    const { map, stage } = await openStageAsync(options);
    const terrain = await createOursAsync(map, stage);
    // Compile the shaders first, since the target does not count that.
    await stage.settleAsync(terrain);
    performance.mark("measure from");
    for (const view of ["corner", "high", "ground"] as const) {
        stage.look(viewOf(map, view));
        do await pacedFrameAsync(stage);
        while (terrain.stats.pending > 0);
    }
    performance.mark("measure to");
}

/** Renders a frame, and waits for the GPU without blocking the thread, as the browser's own frame loop would. */
export async function pacedFrameAsync(stage: Stage): Promise<void> {
    stage.render();
    const gl = stage.canvas.getContext("webgl2")!;
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)!;
    gl.flush();
    do await pause(1);
    while (gl.getSyncParameter(fence, gl.SYNC_STATUS) !== gl.SIGNALED);
    gl.deleteSync(fence);
}

/** Time and allocation of choosing and culling alone, with the camera swaying. For stock, Babylon's own mesh evaluation. */
export async function select(options: SceneOptions): Promise<Record<string, number>> {
    const { map, stage } = await openStageAsync(options);
    const terrain = options.contender === "ours" ? await createOursAsync(map, stage) : undefined;
    if (!terrain) prepareStockChunks(map)(stage);
    await stage.settleAsync(terrain);
    const { scene, camera } = stage;
    const renderer = terrain && contextOf(terrain).renderer;
    const heap = (): number => (performance as unknown as { memory: { usedJSHeapSize: number } }).memory.usedJSHeapSize;
    const run = (frames: number, work: boolean): { time: number; bytes: number } => {
        const start = performance.now();
        const before = heap();
        for (let frame = 0; frame < frames; frame++) {
            camera.position.x += frame % 2 ? 0.01 : -0.01;
            scene.updateTransformMatrix();
            if (!work) continue;
            if (!renderer) scene["_evaluateActiveMeshes"]();
            renderer?.update(true, 0);
            renderer?.["_cullForCamera"]();
        }
        return { time: (performance.now() - start) / frames, bytes: (heap() - before) / frames };
    };
    const measure = (work: boolean): { time: number; bytes: number } => {
        const runs = Array.from({ length: 101 }, () => run(100, work)).slice(50);
        return { time: median(runs.map(({ time }) => time)), bytes: median(runs.map(({ bytes }) => bytes)) };
    };
    const whole = measure(true);
    const cameraAlone = measure(false);
    return { time: whole.time - cameraAlone.time, bytes: Math.max(0, whole.bytes - cameraAlone.bytes) };
}

/** The worst of the three views against the full-resolution mesh. */
export async function outline(options: SceneOptions): Promise<OutlineReport> {
    const { map, stage } = await openStageAsync(options);
    const terrain = options.contender === "ours" ? await createOursAsync(map, stage) : undefined;
    const parts = terrain ? [terrain] : prepareStockChunks(map)(stage);
    const exact = gridMesh(map, { left: 0, top: 0, cells: map.samples - 1 }, 1, stage.scene);
    const worst = { outline: 0, cracks: 0 };
    for (const view of ["ground", "corner", "high"] as const) {
        stage.look(viewOf(map, view));
        const pictures = [];
        for (const isExact of [false, true]) {
            exact.setEnabled(isExact);
            for (const part of parts) part.setEnabled(!isExact);
            if (!isExact) await stage.settleAsync(terrain);
            pictures.push(stage.picture());
        }
        const report = compareOutlines(pictures[0], pictures[1], stage.canvas.width, PIXEL_ERROR);
        worst.outline = Math.max(worst.outline, report.outline);
        worst.cracks = Math.max(worst.cracks, report.cracks);
    }
    return worst;
}
