import "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { MeshBuilder } from "@babylonjs/core/Meshes/meshBuilder.js";
import { GetEnvironmentBRDFTexture } from "@babylonjs/core/Misc/brdfTextureTools.js";
import { describe, expect, jest, test } from "@jest/globals";
import { tmpdir } from "node:os";
import { TerrainError, TerrainSystem } from "../../src/index.js";
import { PLAIN, reopenAsync, survey } from "../editing/support.js";
import { census, flushDisposals, pause, useNullScene } from "../support/nullScene.js";
import { until } from "../tiles/support.js";
import { forbidLogging, SPOT, useSources, useWorkers } from "./support.js";
import { contextOf } from "../support/context.js";

const host = useNullScene();
const workers = useWorkers();
forbidLogging();

const answersOf = (terrain) => survey(terrain, 6, [SPOT.x, SPOT.z]);
const outcomeOf = (promise) =>
    promise.then(
        () => "done",
        (error) => (error instanceof TerrainError ? "refused" : error),
    );

const showsEdits = (terrain) =>
    contextOf(terrain)
        .renderer.tree.selection.chosen.toArray()
        .every((node) => !node.hasFailed && !node.isBehind);

async function focusAsync(terrain) {
    await terrain.addFocus(SPOT, 10).whenReadyAsync();
    return terrain;
}

function draw() {
    host.engine.beginFrame();
    host.scene.render();
    host.engine.endFrame();
}

/** Frames run meanwhile, if there is a camera. */
async function settleAsync(terrain) {
    const frames = host.camera && setInterval(draw, 10);
    await terrain.whenSettledAsync();
    clearInterval(frames);
    return terrain.stats;
}

function setCanvasSize(width, height) {
    Object.assign(host.engine._options, { renderWidth: width, renderHeight: height });
    host.camera.getProjectionMatrix(true);
}

function lookHome() {
    host.look([SPOT.x, 45, SPOT.z - 25], [SPOT.x, 5, SPOT.z]);
    host.camera.fov = 0.8;
    setCanvasSize(640, 360);
}

/** Each spoils the view, which `lookHome` mends. */
const VIEWS = {
    "a canvas of size zero": () => setCanvasSize(0, 0),
    "a canvas with no width": () => setCanvasSize(0, 360),
    "a camera underground": () => (host.camera.position.y = -50),
    "a camera at NaN": () => (host.camera.position.x = NaN),
    "a camera at infinity": () => (host.camera.position.y = Infinity),
    "a camera at 1e30": () => (host.camera.position.z = 1e30),
    "a lens of no angle": () => (host.camera.fov = 0),
    "no camera": () => (host.camera = host.camera.dispose()),
};

/** Each starts a fault, and returns what ends it. */
const FAULTS = {
    async "workers that die, idle and busy"(terrain) {
        await settleAsync(terrain);
        await Promise.all([...workers.living].map((worker) => worker.terminate()));
        workers.doom(1);
        return async () => (await settleAsync(terrain), expect(workers.killed).toBe(1));
    },
    "bad views, one after another"(terrain) {
        VIEWS["no camera"]();
        return async () => {
            for (const spoil of Object.values(VIEWS)) {
                lookHome();
                spoil();
                await settleAsync(terrain);
            }
        };
    },
    "a lost context"(terrain) {
        // Ground is on its way when the fault comes.
        contextOf(terrain).renderer.tree.invalidate((node) => !node.isSplit && !node.isFarOnly);
        draw();
        host.engine.onContextLostObservable.notifyObservers(host.engine);
        return () => host.engine.onContextRestoredObservable.notifyObservers(host.engine);
    },
    "a hidden tab, with no frame and no timer"() {
        jest.useFakeTimers({ doNotFake: ["queueMicrotask", "nextTick", "performance", "setImmediate"] });
        return () => (jest.runOnlyPendingTimers(), jest.useRealTimers());
    },
};

describe.each(useSources())("$name", ({ open, edit, isGenerated }) => {
    const createAsync = (options) =>
        TerrainSystem.CreateAsync("terrain", { ...PLAIN, nearRange: 0, texelPixels: 1e6, ...options }, host.scene);

    test("takes an edit during each fault, keeps it, and draws again", async () => {
        lookHome();
        const terrain = await focusAsync(await createAsync({ source: open(host.scene) }));
        const layer = terrain.addScatter({ mesh: MeshBuilder.CreateBox("rock"), density: 0.02, range: 60 });
        await settleAsync(terrain);
        for (const [step, [fault, start]] of Object.entries<any>(FAULTS).entries()) {
            const before = answersOf(terrain);
            const end = await start(terrain);
            await edit(terrain, step);
            const edited = answersOf(terrain);
            await end();
            lookHome();
            const { drawCalls, pixelError } = await settleAsync(terrain);
            expect({
                fault,
                isEdited: String(edited) !== String(before),
                isKept: String(answersOf(terrain)) === String(edited),
                isDrawn: drawCalls > 0 && pixelError <= terrain.pixelError && showsEdits(terrain),
                hasObjects: layer.stats.drawn > 0,
            }).toEqual({ fault, isEdited: true, isKept: true, isDrawn: true, hasObjects: true });
        }
        layer.dispose();
        const { height, generate, createWorker } = (terrain.source as any).options;
        const copy = await focusAsync(await reopenAsync(terrain, host.scene, `${tmpdir()}/`, { height, generate, createWorker }));
        expect(answersOf(copy)).toEqual(answersOf(terrain));
    });

    test("reports workers that keep dying, and recovers when they live", async () => {
        lookHome();
        const source = open(host.scene);
        workers.doom(Infinity);
        await expect(createAsync({ source })).rejects.toThrow(/A terrain worker failed/);
        workers.doom(0);
        const terrain = await focusAsync(await createAsync({ source }));
        const reports: string[] = [];
        terrain.onErrorObservable.add(({ message }) => reports.push(message));
        await settleAsync(terrain);
        const { setTimeout } = globalThis;
        jest.spyOn(globalThis, "setTimeout").mockImplementation(((call, wait) => setTimeout(call, wait / 5)) as any);
        workers.doom(Infinity);
        await edit(terrain, 0);
        const edited = answersOf(terrain);
        await settleAsync(terrain);
        expect(reports.join()).toMatch(/A terrain worker failed/);
        workers.doom(0);
        expect(showsEdits(terrain)).toBe(false);
        await until(async () => (await settleAsync(terrain), showsEdits(terrain)));
        expect(answersOf(terrain)).toEqual(edited);
        if (!isGenerated) return;

        // A regeneration that fails half way must not leave parts of two worlds.
        await terrain.addFocus(Vector3.Zero(), 90).whenReadyAsync();
        const before = survey(terrain, 60);
        workers.doom(Infinity, 5);
        await expect(terrain.regenerateAsync({ seed: 4 })).rejects.toThrow(/A terrain worker failed/);
        expect(survey(terrain, 60)).toEqual(before);
    });

    const STAGES = {
        "the start": () => {},
        "the first worker": () => until(() => workers.living.size > 0),
        "work of every kind": async (creating) => {
            const terrain = await focusAsync(await creating);
            draw();
            const region = { minX: SPOT.x, minZ: SPOT.z, maxX: SPOT.x + 5, maxZ: SPOT.z + 5 };
            return [
                edit(terrain, 0),
                terrain.regenerateAsync({ seed: 2 }),
                terrain.exportHeightmapAsync(),
                terrain.exportGlbAsync(region),
                terrain.undoAsync(),
                terrain.setLightingAsync("pbr"),
                terrain.whenSettledAsync(),
                terrain.addFocus(SPOT.scale(2), 10).whenReadyAsync(),
                terrain.clone("copy").whenLoadedAsync(),
            ].map(outcomeOf);
        },
    };

    test("leaves nothing, and no promise waiting, when it is ended at any stage", async () => {
        lookHome();
        const source = open(host.scene);
        // The scene keeps this from the first PBR material on.
        GetEnvironmentBRDFTexture(host.scene);
        draw();
        const before = census(host.scene);
        for (const [stage, reachAsync] of Object.entries<any>(STAGES)) {
            const controller = new AbortController();
            const creating = createAsync({ source, signal: controller.signal });
            const outcomes = [outcomeOf(creating), ...((await reachAsync(creating)) ?? [])];
            controller.abort();
            await pause();
            for (const terrain of [...host.scene.transformNodes]) terrain.dispose();
            for (const outcome of await Promise.all(outcomes)) expect(["done", "refused"]).toContain(outcome);
            await until(() => workers.living.size === 0);
            await flushDisposals(host.engine);
            expect({ stage, ...census(host.scene) }).toEqual({ stage, ...before });
        }
    });
});
