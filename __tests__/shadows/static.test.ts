import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("the static shadow", ({ run, testOnce }) => {
    testOnce("leaves flat ground of many chunks fully lit under the lowest sun, however it is stretched", async () => {
        const result = await run(async () => {
            const { aim, land, look, settle } = await shadowStage();
            look([-100, 52, -100], [0, 30, 0]);
            const terrain = await land(257, 512, () => 5, { debugView: "shadow" });
            terrain.shadows.mapSize = 256;
            const dim = async (elevation, bearing) => (aim(elevation, bearing), countLight(await settle(terrain), 0, 0.99));
            const dimmed = [await dim(1.1, 0), await dim(1.1, 217), await dim(90, 0)];
            terrain.scaling.y = 10;
            dimmed.push(await dim(1.1, 100));
            terrain.castIntoCascades = true;
            dimmed.push(await dim(2, 30), await dim(1.1, 250));
            return { dimmed, coverage: (await settle(terrain)).coverage, chunks: terrain.stats.drawCalls };
        });
        expect(result.coverage).toBeGreaterThan(0.4);
        expect(result.chunks).toBeGreaterThan(3);
        expect(result.dimmed).toEqual([0, 0, 0, 0, 0, 0]);
    });

    testOnce("of a thin ridge barely changes as the camera moves in", async () => {
        const result = await run(async () => {
            const { aim, land, look, settle, shades } = await shadowStage();
            aim(10);
            // Three samples wide. Its shadow ends at x = 113.
            const terrain = await land(1025, 2048, ridgeAt(2, 20, 4), { debugView: "shadow" });
            const seen = [];
            for (const distance of [1500, 500, 150]) {
                look([70, distance, -distance / 3], [70, 0, 0]);
                seen.push(shades(await settle(terrain), [-25, 0, 0], [30, 0, 0], [90, 0, 0], [140, 0, 0]));
            }
            return seen;
        });
        expect(result).toEqual([".##.", ".##.", ".##."]);
    });

    testOnce("comes from kilometres behind the camera, and follows it through an endless world", async () => {
        const result = await run(async () => {
            const { scene, aim, box, look, settle, shades, terrainOptions } = await shadowStage();
            // Ridges 400 m high and 8,192 m apart. Each one's shadow is 3,258 m long.
            aim(7);
            const height = (x) => Math.max(0, 400 - Math.abs((((x % 8192) + 12288) % 8192) - 4096));
            const source = new T.ProceduralSource({ height, width: Infinity, viewDistance: 4000, cellSize: 8 });
            const options = { ...terrainOptions, source, debugView: "shadow", nearRange: 0 };
            look([2800, 150, 0], [3200, 0, 0]);
            const terrain = await T.TerrainSystem.CreateAsync("terrain", options, scene);
            const prop = box([0, 0, 0], [40, 2, 40]);
            const seen = [];
            for (const x of [0, -5 * 8192]) {
                look([x + 2800, 150, x], [x + 3200, 0, x]);
                prop.position.set(x + 3000, 1, x + 60);
                seen.push(shades(await settle(terrain), [x + 3000, 0, x], [x + 3000, 2, x + 60], [x + 3600, 0, x]));
            }
            return seen;
        });
        expect(result).toEqual(["##.", "##."]);
    });

    test("blends from one sun to the next, is dark at night, and leaves a torch alone", async () => {
        const result = await run(async () => {
            const { scene, aim, box, land, look, settle, snap, read, shades } = await shadowStage();
            look([0, 120, -60], [0, 0, 0]);
            aim(20);
            const terrain = await land(129, 256, ridgeAt(0, 30, 10), { debugView: "shadow" });
            const points = [
                [40, 0, 0],
                [-40, 0, 0],
            ];
            const before = shades(await settle(terrain), ...points);

            // The page's clock is stepped by hand, so that the frames are 20 ms apart on any machine.
            const { now } = performance;
            let time = performance.now();
            performance.now = () => time;
            aim(20, 180);
            const trail = [];
            do {
                time += 20;
                trail.push(read(snap(), points[0])[0]);
                await pause(20);
            } while (terrain.stats.pending > 0);
            const lead = time - now.call(performance);
            performance.now = () => now.call(performance) + lead;
            const after = shades(await settle(terrain), ...points);

            aim(-10);
            const litAtNight = countLight(await settle(terrain), 0.01, 1);

            aim(20);
            terrain.debugView = "off";
            box([40, 0.5, -20], [12, 1, 12]);
            const unlit = shades(await settle(terrain), points[0], [40, 1, -20]);
            new B.PointLight("torch", new B.Vector3(40, 40, -10), scene).specular.set(0, 0, 0);
            const torchLit = shades(await settle(terrain), points[0], [40, 1, -20]);
            const step = Math.max(...trail.map((light, index) => Math.abs(light - (trail[index - 1] ?? 0))));
            return { before, after, step, litAtNight, unlit, torchLit };
        });
        expect(result).toMatchObject({ before: "#.", after: ".#", litAtNight: 0, unlit: "##", torchLit: ".." });
        expect(result.step).toBeLessThan(0.1);
    });

    testOnce("gives way to the cone of open sky when it is switched off, which needs no baking", async () => {
        const result = await run(async () => {
            const { aim, land, look, settle, snap, shades } = await shadowStage();
            look([0, 400, -20], [0, 0, 0]);
            const pit = (x, z) => Math.min(Math.max(2 * (Math.hypot(x, z) - 25), 0), 60);
            const terrain = await land(257, 512, pit, { debugView: "shadow", ambientOcclusion: 1 });
            await settle(terrain);
            terrain.staticShadows = false;
            await settle(terrain);
            const seen = [10, 80].map((elevation) => (aim(elevation), shades(snap(), [0, 0, 0], [150, 60, 0])));
            return { seen, pending: terrain.stats.pending };
        });
        expect(result).toEqual({ seen: ["#.", ".."], pending: 0 });
    });

    test("keeps an overhang's shape beyond the cascades, with no sign of the crossfade under a low sun", async () => {
        const result = await run(async () => {
            const { scene, aim, land, unseenBox, look, settle, snap, read, shades } = await shadowStage();
            aim(5);
            look([0, 25, -20], [0, 0, 30]);
            const terrain = await land(129, 1024, ridgeAt(-304, 24.3, 24), { debugView: "shadow", sunSize: 0 });
            const { shadows } = terrain;
            Object.assign(shadows, { mapSize: 512, range: 100, softness: 0.25 });
            // The ridge's shadow ends near x = -26. The bridge's runs from x = 0 to 60, with sun under it.
            const bridge = unseenBox([-120, 150 * Math.tan((5 * Math.PI) / 180), 120], [60, 0.01, 240]);
            shadows.addStaticCaster(bridge);
            const along = (x) => Array.from({ length: 30 }, (_, step) => [x, 0, 40 + 5 * step]);
            const crossing = await settle(terrain);
            const lines = [-45, -14, 30].map((x) => read(crossing, ...along(x).slice(x < -40 ? 2 : 0)));
            for (let count = 0; count < 8; count++) scene.isReady();
            const drift = snap().compare(crossing).worst;
            const probe = async () => shades(await settle(terrain), [30, 0, 50], [30, 0, 150]);
            bridge.setEnabled(false);
            const changes = [await probe()];
            bridge.setEnabled(true);
            changes.push(await probe());
            aim(12);
            changes.push(await probe());
            aim(5);
            changes.push(await probe());
            // Its far half alone takes its place, with bounds that do not follow it.
            const ruin = Object.assign(unseenBox([-120, bridge.position.y, 170], [60, 0.01, 100]), {
                doNotSyncBoundingInfo: true,
            });
            ruin.isVisible = false;
            shadows.addStaticCaster(ruin);
            snap();
            [bridge.isVisible, ruin.isVisible] = [false, true];
            changes.push(shades(snap(), [30, 0, 50], [30, 0, 150], [30, 0, 110]));
            ruin.dispose();
            changes.push(await probe());
            return { ridge: Math.max(...lines[0]), under: Math.min(...lines[1]), bridge: Math.max(...lines[2]), changes, drift };
        });
        expect(result.ridge).toBeLessThan(0.1);
        expect(result.under).toBeGreaterThan(0.9);
        expect(result.bridge).toBeLessThan(0.1);
        expect(result.changes).toEqual(["..", "##", "..", "##", ".#.", ".."]);
        expect(result.drift).toBe(0);
    });
});
