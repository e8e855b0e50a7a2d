// A game that imports the packed package and as little of Babylon as it can, so that nothing hides a missing import of ours.
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import { HeightmapSource, ProceduralSource, TerrainSystem } from "babylon-terrain-system";

const SOURCES = {
    file: (bytes) => new HeightmapSource(new Uint8Array(bytes), { width: 500, maxHeight: 255 }),
    function: () => new ProceduralSource({ width: 500, height: (x, z, { base }) => base + 0 * x * z, params: { base: 12 } }),
    module: () => new ProceduralSource({ width: 500, heightModule: "consumer/heights.js" }),
    worker: () =>
        new ProceduralSource({
            width: 500,
            createWorker: () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
        }),
};

globalThis.play = async (kind, bytes) => {
    const engine = new Engine(Object.assign(document.createElement("canvas"), { width: 64, height: 64 }));
    const scene = new Scene(engine);
    scene.clearColor.set(1, 0, 1, 1);
    new FreeCamera("camera", new Vector3(0, 60, -30), scene).setTarget(Vector3.Zero());
    const sun = new DirectionalLight("sun", new Vector3(1, -2, 1), scene);
    const terrain = await TerrainSystem.CreateAsync("terrain", { source: SOURCES[kind](bytes), sun }, scene);
    engine.runRenderLoop(() => scene.render());
    await terrain.whenSettledAsync();
    scene.render();
    const [red, green, blue] = await engine.readPixels(32, 32, 1, 1);
    const height = terrain.getHeightAtCoordinates(3, 4);
    engine.dispose();
    return { height, isGrass: green > 30 && green >= red && red > blue };
};
