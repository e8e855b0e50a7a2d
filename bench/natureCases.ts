// What `addNatureAsync` adds to a frame of the default island.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TerrainSystem, type TerrainNature } from "../src/index.js";
import { pause, Stage, type StageOptions } from "./stage.js";

export interface NatureCaseOptions extends StageOptions {
    preset: "default" | "low";
    /** The place in a wood that the run with nature chose. A run that is given one measures the bare ground there. */
    bareAt?: number[];
}

export interface FrameCost {
    /** The most in any frame, shadows included. */
    drawCalls: number;
    gpuBytes: number;
    /** The part of those that the cascades take, which they do as soon as anything at all casts a shadow. */
    cascadeBytes: number;
    /** The mean milliseconds of main thread a frame. */
    time: number;
}

export interface NatureReport {
    place: number[];
    /** By the camera's height. */
    views: Record<string, { still: FrameCost; moving: FrameCost }>;
}

/** Metres above the ground, and metres a frame: a sprint, a car and an aircraft at 60 Hz. */
const VIEWS = {
    "2 m": { height: 2, step: 0.12 },
    "50 m": { height: 50, step: 0.5 },
    "2 km": { height: 2000, step: 2 },
};
const TURN = 0.003;
const WARM_UP_FRAMES = 90;
const FRAMES = 240;
/** The slowest frames are left out of the mean, since on few cores a worker takes the main thread's. */
const KEPT_SHARE = 0.95;
const CASCADE_TEXEL_BYTES = 6;
const DRAWS = ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"];

/** Counts all later draws, and keeps them from the GPU. Rendering in software takes the main thread's core, and a GPU does not. */
function stopDrawing({ canvas, counter }: Stage): void {
    const count = (): void => {
        counter!.drawCalls++;
    };
    Object.assign(canvas.getContext("webgl2")!, { clear() {} }, Object.fromEntries(DRAWS.map((name) => [name, count])));
}

/** Beside a tree that is halfway out from the island's middle, among those of the first layer. */
async function findWoodAsync({ trees }: TerrainNature): Promise<number[]> {
    const objects = await trees[0].getObjectsAsync(Vector3.Zero(), 1500);
    const { x, y, z } = objects[objects.length >> 1].position;
    return [x + 4, y, z];
}

async function measureAsync(stage: Stage, beforeEach: () => void): Promise<FrameCost> {
    const times: number[] = [];
    let drawCalls = 0;
    let gpuBytes = 0;
    for (let frame = -WARM_UP_FRAMES; frame < FRAMES; frame++) {
        beforeEach();
        const start = performance.now();
        stage.render();
        const time = performance.now() - start;
        // Workers' answers come between tasks.
        await pause(4);
        if (frame < 0) continue;
        times.push(time);
        drawCalls = Math.max(drawCalls, stage.counter!.drawCalls);
        gpuBytes = Math.max(gpuBytes, stage.counter!.allBytes);
    }
    const kept = times.sort((a, b) => a - b).slice(0, KEPT_SHARE * FRAMES);
    const map = stage.sun.getShadowGenerator()!.getShadowMap()!;
    const cascadeBytes = CASCADE_TEXEL_BYTES * map.getRenderSize() ** 2 * map.getRenderLayers();
    return { drawCalls, gpuBytes, cascadeBytes, time: kept.reduce((sum, time) => sum + time) / kept.length };
}

export async function nature(options: NatureCaseOptions): Promise<NatureReport> {
    const { preset, bareAt } = options;
    const stage = await Stage.OpenAsync(options);
    const { camera, sun, scene } = stage;
    const terrain = await TerrainSystem.CreateAsync("island", { sun, preset }, scene);
    const place = bareAt ?? (await findWoodAsync(await terrain.addNatureAsync()));
    const [x, y, z] = place;
    const report: NatureReport = { place, views: {} };
    for (const [name, { height, step }] of Object.entries(VIEWS)) {
        // From the air, the camera stands back so that the whole island is in view.
        const from = height > 1000 ? [0, height, -height] : [x, y + height, z];
        stage.look([from, [0, height > 1000 ? 0 : y, 0]]);
        await stage.settleAsync(terrain);
        // Whatever is baked on the GPU has been by the end of the first view.
        stopDrawing(stage);
        const still = await measureAsync(stage, () => {});
        const moving = await measureAsync(stage, () => {
            const { position, rotation } = camera;
            position.addInPlaceFromFloats(step * Math.sin(rotation.y), 0, step * Math.cos(rotation.y));
            if (height < 1000)
                position.y = (terrain.getHeightAtCoordinates(position.x, position.z) ?? position.y - height) + height;
            rotation.y += TURN;
        });
        report.views[name] = { still, moving };
    }
    return report;
}
