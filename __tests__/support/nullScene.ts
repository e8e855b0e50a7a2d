import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Scene } from "@babylonjs/core/scene.js";
import { afterEach, beforeEach } from "@jest/globals";
import { HeightmapSource, ProceduralSource, TerrainSystem } from "../../src/index.js";

Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;

/** Gives each test a scene on a NullEngine, with no camera until `look` is called. */
export function useNullScene() {
    const host: any = {
        heightmap: (input, sourceOptions = {}, options = {}) =>
            TerrainSystem.CreateAsync("terrain", { source: new HeightmapSource(input, sourceOptions), ...options }, host.scene),
        procedural: (sourceOptions = {}, options = {}) =>
            TerrainSystem.CreateAsync("terrain", { source: new ProceduralSource(sourceOptions), ...options }, host.scene),
        look(from, to) {
            host.camera ??= Object.assign(new FreeCamera("camera", Vector3.Zero(), host.scene), { minZ: 0.5, maxZ: 50000 });
            host.camera.position.fromArray(from);
            host.camera.setTarget(Vector3.FromArray(to));
        },
        async settle(terrain) {
            await terrain.whenSettledAsync();
            host.scene.render();
            return terrain.stats;
        },
    };
    beforeEach(() => {
        host.engine = new NullEngine({
            renderWidth: 640,
            renderHeight: 360,
            textureSize: 512,
            deterministicLockstep: false,
            lockstepMaxSteps: 1,
        });
        host.scene = new Scene(host.engine);
        host.camera = undefined;
    });
    afterEach(() => host.engine.dispose());
    return host;
}

export const pause = (milliseconds = 0) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Babylon frees a shader after a task and then the end of a frame. */
export async function flushDisposals(engine) {
    await pause(20);
    engine.endFrame();
    await pause(20);
}

/** All that a terrain could leave behind in a scene. */
export function census(scene) {
    const observers = (owner) =>
        Object.entries<any>(owner).flatMap(
            ([name, value]) => value?.observers?.filter((each) => !each._willBeUnregistered).map(() => name) ?? [],
        );
    return {
        nodes: [scene.meshes, scene.transformNodes, scene.geometries, scene.materials, scene.textures].map((list) => list.length),
        gpuTextures: scene.getEngine().getLoadedTexturesCache().length,
        observers: [scene, scene.getEngine(), scene.imageProcessingConfiguration, ...scene.lights].flatMap(observers),
        pending: scene.getWaitingItemsCount(),
    };
}

export const countThreads = () => (process.report.getReport() as any).workers.length;
