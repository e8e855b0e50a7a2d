// One source's run. Whatever it prints is a fault.
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Scene } from "@babylonjs/core/scene.js";
import { setTimeout as pause } from "node:timers/promises";
import { createRandom } from "../../src/core/generation/arithmetic.js";
import * as library from "../../src/index.js";
import { actionsOf, SETTINGS, YARD } from "./actions.js";
import { measureAsync } from "./measure.js";
import { SOURCES } from "./sources.js";

/** Samples of memory: a multiple of four. */
const SAMPLES = 8;
const FRAMES_PER_ACTION = 2;

const { name, minutes, seed, fps, folder } = JSON.parse(process.argv[2]);
const world = SOURCES[name];
const usual = Object.fromEntries(Object.entries(SETTINGS).map(([setting, [value]]) => [setting, value]));

process.on("disconnect", () => process.exit());
Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;
const engine = new NullEngine({ renderWidth: 640, renderHeight: 360, textureSize: 512 });
const scene = new Scene(engine);
const camera = Object.assign(new FreeCamera("camera", new Vector3(0, 100, 0), scene), { minZ: 0.5, maxZ: 5000 });
const rock = Object.assign(CreateBox("rock"), { material: new StandardMaterial("rock") });
new HemisphericLight("sky", Vector3.Up(), scene);

const source = world.open({ library, folder, createGround: CreateGround });
const terrain = await library.TerrainSystem.CreateAsync(name, { source, ...usual }, scene);
terrain.onErrorObservable.add((error) => console.error(`Reported: ${error.message}`));
const yard = terrain.addFocus(Vector3.Zero(), YARD);
await yard.whenReadyAsync();

const random = createRandom(seed);
const flight = { heading: 0, speed: 30, height: 20 };
const actions = Object.entries(actionsOf({ terrain, camera, flight, rock, random, world }));
const deck = actions.flatMap(([action, [weight, act]]) => Array(2 * weight).fill({ action, act }));
const counts = { frames: 0 };
let isFlying = false;

function fly() {
    const { position, rotation } = camera;
    if (Math.max(Math.abs(position.x), Math.abs(position.z)) > world.reach) flight.heading = Math.atan2(-position.x, -position.z);
    position.x += (Math.sin(flight.heading) * flight.speed) / fps;
    position.z += (Math.cos(flight.heading) * flight.speed) / fps;
    position.y = (terrain.getHeightAtCoordinates(position.x, position.z) ?? position.y - flight.height) + flight.height;
    rotation.set(0.2, flight.heading, 0);
}

const frames = setInterval(() => {
    if (isFlying) fly();
    engine.beginFrame();
    scene.render();
    engine.endFrame();
    counts.frames++;
}, 1000 / fps);

/** Comes back to one view with one set of settings, so that samples can be compared. Edits stay. */
async function goHomeAsync() {
    isFlying = false;
    // Streaming keeps chunks in case the camera returns. With no room they go, whatever the way here was.
    Object.assign(terrain, usual, { memoryBudgetMB: 0.001 });
    for (const layer of [...terrain.scatterLayers]) layer.dispose();
    if (world.edits.includes("regenerate") && terrain._runtime.generator.seed !== 1) await terrain.regenerateAsync({ seed: 1 });
    await terrain.setLightingAsync("lambert");
    camera.position.set(0, 120, 0);
    camera.rotation.set(0.3, 0, 0);
    await terrain.whenSettledAsync();
    terrain.memoryBudgetMB = usual.memoryBudgetMB;
    await terrain.whenSettledAsync();
    // Babylon frees shaders and removes observers a few frames late.
    await pause(4000 / fps);
}

const samples = [];
const start = performance.now();
// Babylon keeps some things from their first use on, such as the BRDF texture.
for (const [, [, act]] of actions) await act();
await terrain.setLightingAsync("pbr");
while (samples.length < SAMPLES) {
    const end = start + ((samples.length + 1) * minutes * 60_000) / SAMPLES;
    isFlying = true;
    do {
        const { action, act } = deck[Math.floor(random() * deck.length)];
        await act();
        counts[action] = (counts[action] ?? 0) + 1;
        await pause((1000 * FRAMES_PER_ACTION) / fps);
    } while (performance.now() < end);
    await goHomeAsync();
    samples.push(await measureAsync(scene));
}
clearInterval(frames);
engine.dispose();
process.send({ samples, counts }, () => process.disconnect());
