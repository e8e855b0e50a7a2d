// One source's page. Whatever it logs is a fault.
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import "@babylonjs/core/Physics/joinedPhysicsEngineComponent.js";
import { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import { Scene } from "@babylonjs/core/scene.js";
import HavokPhysics from "@babylonjs/havok";
import { createEngineAsync } from "../../playground/createEngine.js";
import { createRandom } from "../../src/core/generation/arithmetic.js";
import * as library from "../../src/index.js";
import { actionsOf, SETTINGS, SHADOW_SETTINGS, SUNLIGHT, YARD } from "./actions.js";
import { countHavok, countScene, watchGpu, weighWorkersAsync } from "./measure.js";
import { SOURCES } from "./sources.js";

const usualOf = (table) => Object.fromEntries(Object.entries(table).map(([setting, [value]]) => [setting, value]));
const [usual, usualShadows] = [SETTINGS, SHADOW_SETTINGS].map(usualOf);

async function openSceneAsync(backend) {
    Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;
    const canvas = document.body.appendChild(document.createElement("canvas"));
    Object.assign(canvas.style, { width: "96px", height: "54px" });
    const countGpu = watchGpu(canvas, backend);
    const engine = await createEngineAsync(canvas, backend, { antialias: false });
    const scene = new Scene(engine);
    const camera = Object.assign(new FreeCamera("camera", new Vector3(0, 100, 0), scene), { minZ: 0.5, maxZ: 5000 });
    const sun = new DirectionalLight("sun", Vector3.FromArray(SUNLIGHT), scene);
    const rock = Object.assign(CreateBox("rock"), { material: new StandardMaterial("rock") });
    new HemisphericLight("sky", Vector3.Up(), scene);
    const havok = await HavokPhysics({ locateFile: (file) => `/havok/${file}` });
    scene.enablePhysics(new Vector3(0, -9.81, 0), new HavokPlugin(true, havok));
    return { engine, scene, camera, sun, rock, countGpu, havok };
}

async function startAsync({ name, backend, seed, fps }) {
    const { engine, scene, camera, sun, rock, countGpu, havok } = await openSceneAsync(backend);
    const world = SOURCES[name];
    const source = world.open({ library, createGround: CreateGround });
    const terrain = await library.TerrainSystem.CreateAsync(name, { source, sun, shadows: usualShadows, ...usual }, scene);
    terrain.onErrorObservable.add((error) => console.error(`Reported: ${error.message}`));
    await terrain.addFocus(Vector3.Zero(), YARD).whenReadyAsync();

    const random = createRandom(seed);
    const flight = { heading: 0, speed: 30, height: 20, isOn: false };
    const crates = [];
    const actions = Object.entries(actionsOf({ terrain, camera, sun, flight, rock, crates, random, world }));
    const deck = actions.flatMap(([action, [weight, act]]) => Array(2 * weight).fill({ action, act }));
    const counts = { frames: 0, actions: 0 };

    function fly(seconds) {
        const { position, rotation } = camera;
        const isOutside = Math.max(Math.abs(position.x), Math.abs(position.z)) > world.reach;
        if (isOutside) flight.heading = Math.atan2(-position.x, -position.z);
        position.x += Math.sin(flight.heading) * flight.speed * seconds;
        position.z += Math.cos(flight.heading) * flight.speed * seconds;
        position.y = (terrain.getHeightAtCoordinates(position.x, position.z) ?? position.y - flight.height) + flight.height;
        rotation.set(0.2, flight.heading, 0);
    }

    function frame() {
        if (flight.isOn) fly(Math.min(engine.getDeltaTime() / 1000, 0.5));
        scene.render();
        counts.frames++;
    }

    async function framesAsync(count) {
        while (count-- > 0) await new Promise((resolve) => engine.onEndFrameObservable.addOnce(resolve));
    }

    /** Comes back to one view with one set of settings, so that samples can be compared. */
    async function goHomeAsync() {
        flight.isOn = false;
        // Streaming keeps chunks in case the camera returns. With no room they go, whatever the way here was.
        Object.assign(terrain, usual, { memoryBudgetMB: 0.001 });
        Object.assign(terrain.shadows, usualShadows);
        sun.direction.fromArray(SUNLIGHT);
        for (const part of [...terrain.scatterLayers, ...crates.splice(0)]) part.dispose();
        for (const feature of terrain.features) await feature.removeAsync();
        const isReseeded = world.edits.includes("regenerate") && terrain.generator.seed !== 1;
        if (isReseeded) await terrain.regenerateAsync({ seed: 1 });
        // Blocks that were built in the air would make the number of chunks a matter of luck.
        if (world.edits.includes("blocks")) await source.fillAsync(new Vector3(-16, -4, -16), new Vector3(16, 64, 16), 1);
        // A material keeps a shader for each mix of settings that it has met, so a new one is made.
        for (const lighting of ["pbr", "lambert"]) await terrain.setLightingAsync(lighting);
        camera.position.set(0, 120, 0);
        camera.rotation.set(0.3, 0, 0);
        await terrain.whenSettledAsync();
        terrain.memoryBudgetMB = usual.memoryBudgetMB;
        await terrain.whenSettledAsync();
        // Colliders outlive their bodies by about a hundred steps, which would take too long at the pace of frames.
        for (let step = 0; step < 200; step++) scene._advancePhysicsEngineStep(1000 / 60);
        // Babylon frees shaders and removes observers a few frames late.
        await framesAsync(4);
        // Past their ends, its lists keep whichever meshes were there when they were longest.
        for (const { _activeMeshes: list } of scene.objectRenderers) list.data.length = list.length;
    }

    Object.assign(soak, {
        async playAsync(milliseconds) {
            const end = performance.now() + milliseconds;
            flight.isOn = true;
            do {
                const { action, act } = deck[Math.floor(random() * deck.length)];
                await act();
                counts[action] = (counts[action] ?? 0) + 1;
                counts.actions++;
                // Not a frame, which in software can take seconds.
                await new Promise((resolve) => setTimeout(resolve, 1000 / fps));
            } while (performance.now() < end);
            await goHomeAsync();
            return counts;
        },
        measureAsync: async () => ({
            ...countScene(scene),
            ...countGpu(engine),
            ...countHavok(havok),
            ...(await weighWorkersAsync()),
        }),
        stop: () => engine.dispose(),
    });

    engine.maxFPS = fps;
    engine.runRenderLoop(frame);
    terrain.enablePhysics();
    // Babylon keeps some things from their first use on, such as the rock's shader for each kind of shadow.
    for (const [, [, act]] of actions) await act();
    for (terrain.staticShadows of SETTINGS.staticShadows) {
        for (terrain.shadows.numCascades of SHADOW_SETTINGS.numCascades) {
            await framesAsync(1);
            await scene.whenReadyAsync(true);
        }
    }
}

globalThis.soak = { startAsync };
