// As little of Babylon as a game can import, so that nothing hides a missing import of ours.
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import { TerrainSystem } from "babylon-terrain-system/pure";

export async function playAsync(source, options) {
    const engine = new Engine(Object.assign(document.createElement("canvas"), { width: 32, height: 32 }));
    const scene = new Scene(engine);
    scene.clearColor.set(1, 0, 1, 1);
    new FreeCamera("camera", new Vector3(0, 60, -30), scene).setTarget(Vector3.Zero());
    const sun = new DirectionalLight("sun", new Vector3(1, -2, 1), scene);
    const terrain = await TerrainSystem.CreateAsync("terrain", { source, sun, soilTextureSize: 32, ...options }, scene);
    scene.render();
    await terrain.whenSettledAsync();
    await scene.whenReadyAsync();
    scene.render();
    const [red, green, blue] = await engine.readPixels(16, 16, 1, 1);
    const height = terrain.getHeightAtCoordinates(3, 4);
    engine.dispose();
    return { height, isGrass: green > 30 && green >= red && red > blue };
}
