// Real threads. Only the wait before an idle one ends is cut short.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { beforeEach, describe, expect, jest, test } from "@jest/globals";
import { TerrainSystem } from "../../src/index.js";
import { StaticShadow } from "../../src/shadows/staticShadow.js";
import { IDLE_MS, STANDBY_MS } from "../../src/workers/scheduler.js";
import { drawn, hills, PLAIN, survey } from "../editing/support.js";
import { forbidLogging, SPOT, useSources, useWorkers } from "../faults/support.js";
import { useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { until } from "../tiles/support.js";
import { contextOf } from "../support/context.js";

const host = useNullScene();
const workers = useWorkers();
forbidLogging();

const idleTimers: any[] = [];
beforeEach(() => {
    const { setTimeout } = globalThis;
    jest.spyOn(globalThis, "setTimeout").mockImplementation(((callback, wait) => {
        const timer = setTimeout(callback, wait);
        if (wait === IDLE_MS || wait === STANDBY_MS) idleTimers.push({ callback, timer });
        return timer;
    }) as any);
});

async function restAsync() {
    expect(idleTimers.filter(({ timer }) => timer.hasRef())).toEqual([]);
    while (idleTimers.length > 0) idleTimers.shift().callback();
    await until(() => workers.living.size === 0);
}

describe.each(useSources())("$name", ({ open, edit, isGenerated }) => {
    test("holds no thread at rest, and then takes an edit as if it had not rested", async () => {
        host.look([SPOT.x, 45, SPOT.z - 25], [SPOT.x, 5, SPOT.z]);
        const playAsync = async (breakAsync) => {
            const options = { ...PLAIN, nearRange: 0, texelPixels: 1e6, source: open(host.scene) };
            const terrain = await TerrainSystem.CreateAsync("terrain", options, host.scene);
            await terrain.addFocus(SPOT, 10).whenReadyAsync();
            if (isGenerated) await terrain.regenerateAsync({ seed: 3 });
            await host.settle(terrain);
            await breakAsync();
            await edit(terrain, 0);
            await host.settle(terrain);
            const outcome = [survey(terrain, 6, [SPOT.x, SPOT.z]), drawn(terrain)];
            terrain.dispose();
            return outcome;
        };
        expect(await playAsync(restAsync)).toEqual(await playAsync(() => {}));
    });
});

test("the static shadow reads no heights again after a rest, and all of them if its worker dies", async () => {
    const terrain = await host.heightmap(grid(33, 33, hills), {}, PLAIN);
    const { ground, shading } = contextOf(terrain);
    const shadow: any = new StaticShadow(ground.heights, Infinity, shading.space, host.scene, (error) => {
        throw error;
    });
    const read = jest.spyOn(ground.heights, "readHeightsAsync");
    const sweepAsync = async () => {
        let images;
        shadow._texture.receive = (received) => (images = received);
        shadow._lastRequest = undefined;
        shadow.update(new Vector3(0.9, -0.3, 0), 0.01, undefined, Infinity);
        await until(() => images !== undefined);
        return images;
    };
    const first = await sweepAsync();
    const reads = read.mock.calls.length;
    await restAsync();
    expect([await sweepAsync(), read.mock.calls.length]).toEqual([first, reads]);
    // A worker that dies takes the tiles with it.
    const [worker] = workers.living;
    worker.postMessage = (message, transfer) => {
        structuredClone(message, { transfer });
        worker.terminate();
    };
    expect([await sweepAsync(), read.mock.calls.length]).toEqual([first, 2 * reads]);
    shadow.dispose();
});
