// The same baked tiles in TilesSource and in 3d-tiles-renderer. Each runs in a fresh page.
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { TerrainSystem, TilesSource } from "../src/index.js";
import { median, PIXEL_ERROR, Stage, type StageOptions } from "./stage.js";
import { contextOf } from "./context.js";
import type { TerrainRuntime } from "../src/terrain/terrainRuntime.js";

type View = [number[], number[]];

export interface TilesOptions extends StageOptions {
    /** The viewer draws one plain colour, and so does "plain". "soils" also generates the built-in soils. */
    contender: "plain" | "soils" | "viewer";
    url: string;
    /** Of the meshopt decoder, which Babylon would otherwise fetch from its CDN. */
    decoderUrl: string;
    /** It starts at the first, and jumps to each of the others. */
    views: View[];
}

interface Contender {
    /** All that it does in a frame to choose and cull tiles. */
    update(): void;
    /** Whether the last frame drew all the detail that it wants. */
    isSettled(): boolean;
}

async function openOursAsync({ scene }: Stage, { url, contender }: TilesOptions): Promise<Contender> {
    const soils = contender === "plain" ? [{ name: "plain", albedo: Color3.Gray() }] : undefined;
    const terrain = await TerrainSystem.CreateAsync(
        "terrain",
        { source: new TilesSource(url), pixelError: PIXEL_ERROR, soils },
        scene,
    );
    const runtime = contextOf(terrain) as TerrainRuntime;
    return {
        update() {
            runtime["_clock"]["_onTick"](true);
            runtime.renderer["_cullForCamera"]();
        },
        isSettled: () => runtime.renderer.tree.isSettled && terrain.stats.pending === 0,
    };
}

/** Its code is loaded before the clock starts. */
async function prepareViewerAsync(decoderUrl: string): Promise<(stage: Stage, options: TilesOptions) => Contender> {
    const { TilesRenderer } = await import("3d-tiles-renderer/babylonjs");
    const { MeshoptCompression } = await import("@babylonjs/core/Meshes/Compression/meshoptCompression.js");
    MeshoptCompression.Configuration = { decoder: { url: decoderUrl } };
    return ({ scene }, { url }) => {
        const tiles = new TilesRenderer(url, scene);
        tiles.errorTarget = PIXEL_ERROR;
        tiles.group.rotation.x = -Math.PI / 2;
        scene.onBeforeRenderObservable.add(() => tiles.update());
        return { update: () => tiles.update(), isSettled: () => tiles.visibleTiles.size > 0 && tiles.loadProgress === 1 };
    };
}

/** Runs the browser's frame loop, and returns when the contender is settled and can be drawn. */
async function settleAsync(stage: Stage, contender: Contender): Promise<void> {
    const deadline = performance.now() + 60_000;
    do {
        if (performance.now() > deadline) throw new Error("The tiles did not settle in a minute.");
        await new Promise(requestAnimationFrame);
        stage.render();
    } while (!contender.isSettled() || !stage.scene.isReady());
}

function timeUpdates({ camera, scene }: Stage, contender: Contender): number {
    const FRAMES = 100;
    const run = (works: boolean): number => {
        const start = performance.now();
        for (let frame = 0; frame < FRAMES; frame++) {
            camera.position.x += frame % 2 ? 0.01 : -0.01;
            scene.updateTransformMatrix();
            if (works) contender.update();
        }
        return (performance.now() - start) / FRAMES;
    };
    const measure = (works: boolean): number => median(Array.from({ length: 60 }, () => run(works)).slice(30));
    return measure(true) - measure(false);
}

export async function streamTiles(options: TilesOptions): Promise<Record<string, number>> {
    const stage = await Stage.OpenAsync(options);
    const open = options.contender === "viewer" ? await prepareViewerAsync(options.decoderUrl) : openOursAsync;
    const { scene, camera } = stage;
    // The viewer supports no other handedness, and a camera takes its own when it is made.
    scene.useRightHandedSystem = true;
    scene.activeCamera = Object.assign(new FreeCamera("camera", camera.position, scene), {
        minZ: camera.minZ,
        maxZ: camera.maxZ,
    });
    Object.assign(stage, { camera: scene.activeCamera });
    const [first, ...others] = options.views;
    stage.look(first);
    await stage.frameAsync();
    // Filling pixels in software would set the pace of both, so only one is filled.
    scene.onBeforeDrawPhaseObservable.add(() => stage.engine.enableScissor(0, 0, 1, 1));
    scene.onAfterDrawPhaseObservable.add(() => stage.engine.disableScissor());

    let start = performance.now();
    const contender = await open(stage, options);
    await settleAsync(stage, contender);
    const fromNothing = performance.now() - start;
    const { triangles, geometryBytes } = stage.counter!;
    if (triangles === 0) throw new Error("No tile was drawn.");
    const update = timeUpdates(stage, contender);

    await stage.frameAsync();
    start = performance.now();
    for (const view of others) {
        stage.look(view);
        await settleAsync(stage, contender);
    }
    return { fromNothing, afterJump: (performance.now() - start) / others.length, update, triangles, geometryBytes };
}
