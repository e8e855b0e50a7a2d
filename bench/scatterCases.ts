// Half a million objects on the 10 km² map: what they add to a frame.
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { CreateIcoSphere } from "@babylonjs/core/Meshes/Builders/icoSphereBuilder.js";
import { CreatePolyhedron } from "@babylonjs/core/Meshes/Builders/polyhedronBuilder.js";
import type { ScatterLayer, TerrainSystem } from "../src/index.js";
import { createOursAsync } from "./lodCases.js";
import { heightNear, loadMapAsync, viewOf } from "./maps.js";
import { median, pause, Stage, type StageOptions } from "./stage.js";
import { ScatterPlugin } from "../src/plugins/scatter/scatter.js";
import { stopDrawing, timeGathering } from "./scatterTiming.js";
import { contextOf } from "./context.js";

export interface ScatterReport {
    objects: number;
    /** These three are the most in any frame, shadows included. */
    drawn: number;
    drawCalls: number;
    bytes: number;
    /** Milliseconds of main thread added to a frame, Babylon's draws included. */
    time: number;
    /** The part of that spent culling, fading and uploading. */
    gatherTime: number;
    /** The same two, after some seconds of driving, in frames whose draws are not carried out. */
    timeAlone: number;
    gatherTimeAlone: number;
    /** Bytes that a still frame allocates in scatter's own code. */
    garbage: number;
}

/** Trees, boulders and shrubs. Their shares add up to 1. */
const KINDS = [
    { share: 0.4, scale: 4, range: 1500, thinFrom: 300, swap: 100 },
    { share: 0.2, scale: 1, range: 500, thinFrom: 150, swap: 50 },
    { share: 0.4, scale: 0.7, range: 300, thinFrom: 100, swap: 40 },
];
const OBJECTS = 500_000;
const WARM_UP_FRAMES = 15;
const FRAMES = 25;
const UNDRAWN_FRAMES = 300;
/** Metres and radians a frame: 54 km/h and 17° a second at 60 Hz. */
const STEP = 0.25;
const TURN = 0.005;

function addLayers(terrain: TerrainSystem, width: number): ScatterLayer[] {
    const scene = terrain.getScene();
    return KINDS.map(({ share, swap, ...options }) => {
        const near = CreateIcoSphere("near", { subdivisions: 2 }, scene);
        const far = CreatePolyhedron("far", { size: 0.7 }, scene);
        near.material = new StandardMaterial("object", scene);
        far.material = near.material;
        const density = (share * OBJECTS) / width ** 2;
        return terrain.addScatter({ mesh: near, lods: [{ distance: swap, mesh: far }], density, ...options });
    });
}

function stillGarbage(terrain: TerrainSystem): number {
    const scatter = terrain.use(ScatterPlugin);
    const { renderer, shading } = contextOf(terrain);
    const drawer = scatter["_renderer"]!;
    const heap = (): number => (performance as unknown as { memory: { usedJSHeapSize: number } }).memory.usedJSHeapSize;
    const generator = shading.shadows!.generator;
    const run = (frames: number): number => {
        const before = heap();
        for (let frame = 0; frame < frames; frame++) {
            scatter.update(renderer.cameras.views, 0);
            for (let index = 0; index < scatter.layers.length; index++) scatter.layers[index]._renderer!.startFrame();
            drawer.showToCamera();
            for (let cascade = 0; cascade < generator.numCascades; cascade++) {
                drawer.listCasters(generator.getCascadeTransformMatrix(cascade)!);
            }
        }
        return heap() - before;
    };
    // Reading the heap's size allocates too.
    const sizes = Array.from({ length: 101 }, () => run(100) - run(0));
    return Math.max(0, median(sizes.slice(50)) / 100);
}

/** Draws each frame of a drive over the ground twice, with the objects and without. */
export async function scatter(options: StageOptions): Promise<ScatterReport> {
    const [map, stage] = await Promise.all([loadMapAsync("ridged"), Stage.OpenAsync(options)]);
    const { camera, counter } = stage;
    stage.look(viewOf(map, "ground"));
    const terrain = await createOursAsync(map, stage, { sun: stage.sun });
    const layers = addLayers(terrain, map.width);
    await stage.settleAsync(terrain);
    const garbage = stillGarbage(terrain);
    const takeGatherTime = timeGathering(terrain);

    const frameAsync = async (isVisible: boolean): Promise<{ time: number; drawCalls: number }> => {
        for (const layer of layers) layer.isVisible = isVisible;
        const start = performance.now();
        stage.render();
        const time = performance.now() - start;
        await stage.engine.readPixels(0, 0, 1, 1);
        return { time, drawCalls: counter!.drawCalls };
    };
    const total = (name: "drawn" | "bytes"): number => layers.reduce((sum, layer) => sum + layer.stats[name], 0);
    const most = { drawn: 0, drawCalls: 0, bytes: 0 };
    const driveAsync = async (warmUpFrames: number, frames: number): Promise<{ time: number; gatherTime: number }> => {
        const times: number[] = [];
        const gatherTimes: number[] = [];
        for (let frame = -warmUpFrames; frame < frames; frame++) {
            camera.position.x += STEP;
            camera.position.y = heightNear(map, camera.position.x, camera.position.z) + 3;
            camera.rotation.y += TURN;
            // The first frame at a new place does the terrain's own work for it.
            await frameAsync(false);
            const bare = await frameAsync(false);
            const full = await frameAsync(true);
            const gatherTime = takeGatherTime();
            // Workers' answers come between tasks.
            await pause();
            if (frame < 0) continue;
            gatherTimes.push(gatherTime);
            times.push(full.time - bare.time);
            most.drawCalls = Math.max(most.drawCalls, full.drawCalls - bare.drawCalls);
            most.drawn = Math.max(most.drawn, total("drawn"));
            most.bytes = Math.max(most.bytes, total("bytes"));
        }
        return { time: median(times), gatherTime: median(gatherTimes) };
    };
    const report = { ...(await driveAsync(WARM_UP_FRAMES, FRAMES)), ...most };
    stopDrawing(stage);
    const alone = await driveAsync(UNDRAWN_FRAMES, UNDRAWN_FRAMES);
    let objects = 0;
    for (const layer of layers) objects += (await layer.getObjectsAsync(terrain.position, map.width)).length;
    return { ...report, objects, garbage, timeAlone: alone.time, gatherTimeAlone: alone.gatherTime };
}
