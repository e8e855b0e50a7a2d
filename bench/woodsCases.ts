// Woods of four species on the 10 km² map, drawn with impostors and as plain thin instances.
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateRockAsync, CreateTreeAsync } from "../src/index.js";
import type { GeneratedModel, ScatterLayer, TerrainSystem } from "../src/index.js";
import { createOursAsync } from "./lodCases.js";
import { heightNear, loadMapAsync, viewOf, type BenchMap, type ViewName } from "./maps.js";
import { stopDrawing, timeGathering } from "./scatterTiming.js";
import { median, pause, Stage, type StageOptions } from "./stage.js";
import { TiledInstances } from "./tiledInstances.js";

export interface WoodsOptions extends StageOptions {
    /** On the whole map. */
    trees: number;
}

/** Milliseconds for a whole frame, with no trees, with ours and with the thin instances. */
export interface WoodsFrames {
    bare: number;
    ours: number;
    thin: number;
}

export interface WoodsDrive {
    objects: number;
    /** These two are the most in any frame, shadows included. */
    drawn: number;
    drawCalls: number;
    bytes: number;
    /** Milliseconds of main thread added to a frame, Babylon's draws included; and the part spent culling and uploading. */
    time: number;
    gatherTime: number;
    /** What one box that casts adds. The cascades are drawn, blurred and read only while something casts. */
    boxTime: number;
    /** What a frame takes with no objects. */
    bareTime: number;
}

interface Woods {
    map: BenchMap;
    stage: Stage;
    terrain: TerrainSystem;
    models: GeneratedModel[];
    layers: ScatterLayer[];
}

const SPECIES = ["oak", "birch", "spruce", "pine"] as const;
const IMPOSTORS_FROM = 160;
/** No tree of the map is far enough to thin out or shrink, so both contenders draw the same ones. */
const RANGE = 8000;
const RACE_FRAMES = 3;
const DRIVE_FRAMES = 300;
const WARM_UP_LAPS = 3;
/** Metres and radians a frame: 54 km/h and 17° a second at 60 Hz. */
const STEP = 0.25;
const TURN = 0.005;

/** Culling is done in some frames and not in others, so a median would miss it. The slowest twentieth is left out, as noise. */
function trimmedMean(values: number[]): number {
    const kept = values.toSorted((a, b) => a - b).slice(0, Math.ceil(0.95 * values.length));
    return kept.reduce((sum, value) => sum + value, 0) / kept.length;
}

async function plantAsync(options: WoodsOptions): Promise<Woods> {
    const [map, stage] = await Promise.all([loadMapAsync("ridged 513"), Stage.OpenAsync(options)]);
    stage.look(viewOf(map, "ground"));
    const terrain = await createOursAsync(map, stage, { sun: stage.sun });
    const models = await Promise.all(SPECIES.map((species) => CreateTreeAsync({ species }, stage.scene)));
    const density = options.trees / SPECIES.length / map.width ** 2;
    const layers = models.map((model) =>
        terrain.addScatter({
            ...model,
            density,
            scale: [0.7, 1.2],
            range: RANGE,
            thinFrom: RANGE,
            impostor: IMPOSTORS_FROM,
            sway: 1,
        }),
    );
    return { map, stage, terrain, models, layers };
}

/** Draws the same trees in both ways, in turn, in one scene. */
export async function woodsRace(options: WoodsOptions & { views: ViewName[] }): Promise<Record<string, WoodsFrames>> {
    const { map, stage, terrain, models, layers } = await plantAsync(options);
    const baselines: TiledInstances[] = [];
    for (const [index, layer] of layers.entries()) {
        const objects = await layer.getObjectsAsync(terrain.position, map.width);
        baselines.push(new TiledInstances(models[index], objects, terrain.shadows!));
    }
    const show = (name: keyof WoodsFrames): void => {
        for (const layer of layers) layer.isVisible = name === "ours";
        for (const baseline of baselines) baseline.show(name === "thin" ? stage.camera.position : undefined);
    };
    const results: Record<string, WoodsFrames> = {};
    for (const view of options.views) {
        stage.look(viewOf(map, view));
        results[view] = { bare: 0, ours: 0, thin: 0 };
        for (const name of ["bare", "ours", "thin"] as const) {
            show(name);
            // The canopy comes and goes with the layers, and the ground's shader with it.
            await stage.settleAsync(terrain);
            const times: number[] = [];
            for (let frame = 0; frame < RACE_FRAMES; frame++) times.push(await stage.frameAsync());
            results[view][name] = median(times);
        }
    }
    return results;
}

/**
 * Drives through the woods and a layer of rocks under a low sun, which puts the most into the cascades. It drives with the
 * objects and without. The draws are not carried out, since rendering in software would take the main thread's core.
 */
export async function woodsDrive(options: WoodsOptions): Promise<WoodsDrive> {
    const { map, stage, terrain, layers } = await plantAsync(options);
    const { camera } = stage;
    stage.sun.direction.set(-0.8, -0.15, -0.6);
    layers.push(terrain.addScatter({ ...(await CreateRockAsync({}, stage.scene)), density: 0.004, range: 400, thinFrom: 130 }));
    stopDrawing(stage);
    await stage.settleAsync(terrain);
    const takeGatherTime = timeGathering(terrain);
    const total = (name: keyof ScatterLayer["stats"]): number => layers.reduce((sum, layer) => sum + layer.stats[name], 0);
    const most = { drawn: 0, drawCalls: 0 };
    const driveAsync = async (): Promise<{ time: number; gatherTime: number }> => {
        const times: number[] = [];
        const gatherTimes: number[] = [];
        stage.look(viewOf(map, "ground"));
        await stage.settleAsync(terrain);
        for (let frame = 0; frame < DRIVE_FRAMES; frame++) {
            camera.position.x += STEP;
            camera.position.y = heightNear(map, camera.position.x, camera.position.z) + 5;
            camera.rotation.y += TURN;
            const start = performance.now();
            stage.render();
            times.push(performance.now() - start);
            gatherTimes.push(takeGatherTime());
            await stage.engine.readPixels(0, 0, 1, 1);
            // Workers' answers come between tasks.
            await pause();
            if (frame % 10 > 0) continue;
            most.drawn = Math.max(most.drawn, total("drawn"));
            most.drawCalls = Math.max(most.drawCalls, total("drawCalls"));
        }
        return { time: trimmedMean(times), gatherTime: trimmedMean(gatherTimes) };
    };
    // The first drives warm the code up.
    for (let lap = 0; lap < WARM_UP_LAPS; lap++) await driveAsync();
    const full = await driveAsync();
    const loaded = { objects: total("objects"), bytes: total("bytes") };
    for (const layer of layers) layer.isVisible = false;
    await driveAsync();
    const bare = await driveAsync();
    const box = CreateBox("caster", { size: 3 }, stage.scene);
    box.parent = camera;
    box.position.z = 8;
    terrain.shadows!.addShadowCaster(box);
    await driveAsync();
    const boxTime = (await driveAsync()).time - bare.time;
    return { ...most, ...loaded, boxTime, time: full.time - bare.time, bareTime: bare.time, gatherTime: full.gatherTime };
}
