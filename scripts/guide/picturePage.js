// Runs in Chromium, in place of the guide's first sample. It offers the same names, with an engine that draws.
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { ImportMeshAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { MeshBuilder } from "@babylonjs/core/Meshes/meshBuilder.js";
import { Scene } from "@babylonjs/core/scene.js";
import "@babylonjs/loaders/glTF/2.0/index.js";
import * as library from "../../dist/index.js";

const WHOLE_LEVEL = { from: new Vector3(-27, 23, 27), to: new Vector3(-1, 3, -6) };
const VIEWS = { "workflowPainted.jpg": { from: new Vector3(-18, 6.5, 9), to: new Vector3(-7, 3, 1.5) } };

const canvas = Object.assign(document.createElement("canvas"), { width: 800, height: 450 });
const engine = new Engine(canvas, true);
const scene = Object.assign(new Scene(engine), { clearColor: new Color4(0.66, 0.76, 0.88, 1) });
const camera = new FreeCamera("camera", Vector3.Zero(), scene);
const sun = new DirectionalLight("sun", new Vector3(0.7, -0.7, -0.25), scene);
Object.assign(new HemisphericLight("sky", Vector3.Up(), scene), { intensity: 0.5, groundColor: new Color3(0.4, 0.4, 0.4) });

async function readFile(url) {
    const response = await fetch(url);
    return new Uint8Array(await response.arrayBuffer());
}

async function drawAsync(name) {
    const { from, to } = VIEWS[name] ?? WHOLE_LEVEL;
    camera.position.copyFrom(from);
    camera.setTarget(to);
    const terrains = scene.transformNodes.filter((node) => node instanceof library.TerrainSystem);
    // The first frame asks for detail, and the second draws the shadows of that detail.
    for (let pass = 0; pass < 2; pass++) {
        scene.render();
        await Promise.all(terrains.map((terrain) => terrain.whenSettledAsync()));
        await scene.whenReadyAsync(true);
    }
    scene.render();
    await globalThis.savePicture(name, canvas.toDataURL("image/jpeg", 0.8).split(",")[1]);
}

export const NAMES = {
    ...library,
    Color3,
    ImportMeshAsync,
    MeshBuilder,
    StandardMaterial,
    Vector3,
    scene,
    sun,
    readFile,
    drawAsync,
};
