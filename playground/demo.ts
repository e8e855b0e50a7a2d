import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import { checkNumber } from "../src/core/settings.js";
import { VoxelSource, type TerrainNature, type TerrainSystem } from "../src/index.js";
import { DEBUG_VIEWS, TERRAIN_SETTINGS } from "../src/core/terrainSettings.js";
import { addBalloons } from "./balloons.js";
import { startBuilding } from "./building.js";
import { createEngineAsync, type Backend } from "./createEngine.js";
import { addDropControls } from "./drop/dropControls.js";
import { worldFromDropAsync } from "./drop/worldFromDrop.js";
import { createFlyCamera } from "./flyCamera.js";
import { isInspecting, toggleInspectorAsync } from "./inspecting.js";
import { Link, tweaksOf, type Tweak } from "./link.js";
import { addChoice, addHint, addSlider, element, showMessage, showProgress, showStats } from "./panel.js";
import { TerrainLoader } from "./terrainLoader.js";
import { WeatherControls } from "./weatherControls.js";
import { WORLDS, type World } from "./worlds.js";

const START_HOUR = 16;
/** Share of the progress bar that first ground takes; the rest is detail. */
const FIRST_GROUND = 0.5;

const backend: Backend = new URLSearchParams(location.search).get("engine") === "webgpu" ? "webgpu" : "webgl2";
addChoice("Engine", ["webgl2", "webgpu"], backend, (name) => {
    location.search = `engine=${name}`;
});
const canvas = document.querySelector("canvas")!;
const engine = await createEngineAsync(canvas, backend, { antialias: true, useLargeWorldRendering: true }).catch(
    (error: unknown) => {
        showMessage(`This browser could not start ${backend}: ${String(error)}`);
        throw error;
    },
);
const scene = new Scene(engine);
scene.clearColor.set(0.62, 0.72, 0.84, 1);
const sun = new DirectionalLight("sun", new Vector3(0.85, -0.4, 0.3), scene);
let terrain: TerrainSystem | undefined;
let nature: TerrainNature | undefined;
const camera = createFlyCamera(scene, () => terrain);
let link: Link | undefined;
let writtenHash = "";
let stopBuilding: (() => void) | undefined;
let removeNote: (() => void) | undefined;
const loader = new TerrainLoader(scene, { sun, onProgress: (fraction) => showProgress(fraction * FIRST_GROUND) });

const VIEW_TWEAKS: Record<string, Tweak> = {
    hour: {
        get: () => Number((nature?.sky?.hour ?? clock.valueAsNumber).toFixed(2)),
        set: setHour,
    },
    camera: {
        get: () => [...camera.position.asArray(), ...camera.rotation.asArray()].map((value) => Number(value.toFixed(3))),
        set(values: number[]) {
            for (let index = 0; index < 6; index++) checkNumber("Each of its six numbers", values[index], -1e7, 1e7);
            camera.position.fromArray(values);
            camera.rotation.fromArray(values, 3);
        },
    },
};

function setHour(hour: number): void {
    checkNumber("hour", hour, 0, 24);
    clock.valueAsNumber = hour;
    if (nature?.sky) nature.sky.hour = hour;
}

/** The settings that carry over to another world. */
function settingsInUse(): URLSearchParams {
    return new URLSearchParams(
        [...(link?.values ?? [])].filter(([name]) => name in TERRAIN_SETTINGS || /^(hour$|shadows\.|weather\.)/.test(name)),
    );
}

function showAsync(name: string, making: World | Promise<World>, values = settingsInUse()): Promise<unknown> {
    element<HTMLFormElement>("questions").reset();
    loader.cancelAll();
    return openAsync(name, making, values).catch((error: Error) => showMessage(error.message));
}

/**
 * Resolves to true once the world is shown, or to false if another was asked for meanwhile. The old terrain stays until the new one
 * can be drawn, so a bad file loses nothing.
 */
async function openAsync(name: string, making: World | Promise<World>, values: URLSearchParams): Promise<boolean> {
    showMessage("");
    showProgress(0);
    const loaded = await loader.loadAsync(making).catch((error: unknown) => {
        showProgress(1);
        throw error;
    });
    if (!loaded) return false;
    const { terrain: next, world, signal } = loaded;
    replaceTerrain(next, world);
    const nextNature = await addNatureAsync(next, world);
    if (terrain !== next) return false;
    nature = nextNature;
    if (!world.hasHour) setHour(clock.valueAsNumber);
    const nextLink = new Link(name, { ...VIEW_TWEAKS, ...weather.tweaks, ...tweaksOf(next) });
    // A save brings its own settings.
    const faults = await nextLink.applyAsync(world.save ? new URLSearchParams() : values);
    if (terrain !== next) return false;
    link = nextLink;
    if (faults.length > 0) showMessage(faults.join(" "));
    await moveAsync(movement.value);
    void followDetailAsync(next, signal);
    return true;
}

/** A save may have a sky and woods of its own, which this leaves as they are. The ground is shown even if it fails. */
async function addNatureAsync(shown: TerrainSystem, { isBare }: World): Promise<TerrainNature | undefined> {
    const plants = isBare ? { trees: false, rocks: false, grass: false } : {};
    try {
        return await shown.addNatureAsync({ sky: true, ...plants });
    } catch (error) {
        if (terrain === shown) showMessage((error as Error).message);
        return undefined;
    }
}

function replaceTerrain(next: TerrainSystem, world: World): void {
    stopWalking?.();
    stopWalking = undefined;
    stopBuilding?.();
    terrain?.dispose();
    terrain = next;
    nature = undefined;
    link = undefined;
    removeNote?.();
    removeNote = world.note ? addHint(world.note) : undefined;
    stopBuilding = next.source instanceof VoxelSource ? startBuilding(next, next.source, camera) : undefined;
    next.onErrorObservable.add((error) => showMessage(error.message));
    setHour(world.hour ?? START_HOUR);
    const { min, max } = next.getBounds();
    const middle = Vector3.Center(min, max);
    const size = Math.min(Math.max(max.x - min.x, max.z - min.z), 8000 * (world.view ? 1 : Infinity));
    const [from, to] = world.view ?? [
        [middle.x, max.y + 0.12 * size, min.z],
        [middle.x, min.y, middle.z + 0.1 * size],
    ];
    camera.position.fromArray(from);
    camera.setTarget(Vector3.FromArray(to));
    if (!world.isBare) addBalloons(next, camera.position, camera.getDirection(Vector3.Forward()));
}

/** Fills the rest of the progress bar. */
async function followDetailAsync(shown: TerrainSystem, signal: AbortSignal): Promise<void> {
    const bar = setInterval(() => signal.aborted || showProgress(1 - (1 - FIRST_GROUND) / (1 + shown.stats.chunks / 40)), 100);
    await shown.whenSettledAsync().catch((error: Error) => signal.aborted || showMessage(error.message));
    clearInterval(bar);
    if (!signal.aborted) showProgress(1);
}

let stopWalking: (() => void) | undefined;
/** Havok is loaded only when someone walks. */
async function moveAsync(mode: string): Promise<void> {
    const walking = mode === "walk" ? await import("./walking.js") : undefined;
    await walking?.startPhysicsAsync(scene);
    stopWalking?.();
    stopWalking = terrain && movement.value === "walk" ? walking?.walk(terrain, camera, stopBuilding !== undefined) : undefined;
}

function followLinkAsync(): Promise<unknown> {
    const values = new URLSearchParams(location.hash.slice(1));
    const name = Object.hasOwn(WORLDS, values.get("world") ?? "") ? (values.get("world") as keyof typeof WORLDS) : "island";
    worldChoice.value = name;
    return showAsync(name, WORLDS[name](scene), values);
}

/** Shows the current state in the panel and the address. It is polled, because the Inspector can change it too. */
function showState(): void {
    document.body.classList.toggle("inspecting", isInspecting());
    if (!terrain || !link) return;
    showStats(terrain.stats, engine.isWebGPU ? "WebGPU" : "WebGL2", engine.getFps());
    if (document.activeElement !== view) view.value = terrain.debugView;
    detail.valueAsNumber = terrain.pixelError;
    if (nature?.sky && document.activeElement !== clock) clock.valueAsNumber = nature.sky.hour;
    weather.show();
    const hash = `#${link.values}`;
    if (hash !== writtenHash) history.replaceState(null, "", hash);
    writtenHash = hash;
}

const worldChoice = addChoice(
    "World",
    Object.keys(WORLDS) as (keyof typeof WORLDS)[],
    "island",
    (name) => void showAsync(name, WORLDS[name](scene)),
);
const movement = addChoice("Move", ["fly", "walk"], "fly", (mode) => void moveAsync(mode));
const clock = addSlider("Time of day", [0, 24, 0.02], START_HOUR, setHour);
const weather = new WeatherControls(() => terrain?.weather);
const view = addChoice("View", DEBUG_VIEWS, "off", (debugView) => {
    if (terrain) terrain.debugView = debugView;
});
const detail = addSlider("Pixel error", [0.5, 16, 0.5], 2, (pixelError) => {
    if (terrain) terrain.pixelError = pixelError;
});

addDropControls(async (drop) => {
    const isShown = await openAsync("file", worldFromDropAsync(drop, scene), settingsInUse());
    if (isShown) worldChoice.value = "";
    return isShown;
});

addEventListener("keydown", ({ code, target, ctrlKey, metaKey, repeat }) => {
    if (code !== "KeyI" || ctrlKey || metaKey || repeat || (target as Element).matches("input, textarea, select")) return;
    toggleInspectorAsync(scene).catch((error: unknown) => showMessage(`The Inspector could not be loaded: ${String(error)}`));
});
addEventListener("hashchange", () => void followLinkAsync());
new ResizeObserver(() => engine.resize()).observe(canvas);
// Browsers limit how often a page may rewrite its address.
setInterval(showState, 400);
engine.runRenderLoop(() => scene.render());
canvas.focus();
await followLinkAsync();
