import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("grass", (session) => {
    const { run } = session;

    test("blades stand on a ridge, follow edits, wind and the sea, and leave nothing behind", async () => {
        const result = await run(async () => {
            const { scene, engine, camera, look, settle, snap, create } = await stage({ width: 192, height: 96 });
            const soils = [
                { name: "lawn", albedo: new B.Color3(0.2, 0.6, 0.1) },
                { name: "clay", albedo: new B.Color3(0.7, 0.3, 0.2) },
            ];
            // A strip 12 m long, seen from its side at 16 pixels a metre.
            const ridge = grid(25, 3, (u) => 2 - Math.abs(u - 12) / 6);
            const terrain = await create(ridge, { width: 12, depth: 1 }, { ...PLAIN, soils });
            terrain.position.set(1000, 50, -2000);
            terrain.weather.wind.setAll(0);
            scene.animationsEnabled = false;
            look([1000, 52, -2003], [1000, 52, 0]);
            Object.assign(camera, { mode: 1, orthoLeft: -6, orthoRight: 6, orthoBottom: -3, orthoTop: 3 });
            await settle(terrain);
            const census = () => [...scene.meshes, ...scene.materials, ...scene.textures].map(({ name }) => name).sort();
            // Babylon makes its default material when WebGPU is restored.
            void scene.defaultMaterial;
            const before = census();
            const grass = await terrain.addGrassAsync({ density: 300, flowers: 0 });
            Object.assign(terrain.material, { disableColorWrite: true, disableDepthWrite: true });

            /** For each half metre from x = -5 to 5, how far the lowest blade's foot is above the ground; null with no blade. */
            const gapsIn = (picture) =>
                Array.from({ length: 21 }, (_, step) => {
                    const x = 16 + 8 * step;
                    const lowest = Array.from({ length: 96 }, (_, y) => y).findLast((y) => !picture.isSky(x, y));
                    const ground = terrain.getHeightAtCoordinates(1000 + (x + 0.5) / 16 - 6, -2000);
                    return lowest === undefined ? null : 55 - (lowest + 1) / 16 - ground;
                });
            const settledGaps = () => terrain.whenSettledAsync().then(() => gapsIn(snap()));
            const calm = await settle(terrain);
            const again = snap();
            terrain.weather.wind.set(15, 0, 0);
            const blown = snap();
            terrain.weather.wind.setAll(0);
            const standing = gapsIn(calm);
            await terrain.sculptAsync({ mode: "raise", center: new B.Vector3(1003, 51, -2000), radius: 3, amount: 1 });
            const sculpted = await settledGaps();
            await terrain.undoAsync();
            await terrain.paintAsync({ soil: "clay", center: new B.Vector3(997, 51, -2000), radius: 2.5 });
            const painted = await settledGaps();
            await terrain.undoAsync();
            terrain.rules = [{ soil: "clay", height: [1.2, Infinity], blend: { height: 0.1 } }];
            const ruled = await settledGaps();
            terrain.rules = [];
            await terrain.whenSettledAsync();
            await loseContext(engine);
            const restored = (await settle(terrain)).compare(calm).over;
            const water = await terrain.addWaterAsync({ seaLevel: 0, preset: "low" });
            water.seaLevel = 51;
            for (const mesh of scene.meshes) if (/water|sea/.test(mesh.name)) mesh.layerMask = 0;
            const flooded = gapsIn(await settle(terrain));
            water.dispose();
            grass.dispose();
            const wind = { calm: calm.compare(again).worst, blown: calm.compare(blown).over };
            return { standing, sculpted, painted, ruled, flooded, wind, restored, before, after: census() };
        });
        session.problems = session.problems.filter(
            (text) => !/context (lost|successfully restored)|CONTEXT_LOST_WEBGL/i.test(text),
        );
        for (const gaps of [result.standing, result.sculpted]) {
            expect(gaps).not.toContain(null);
            // A pixel is 6 cm, and roots reach down by the ground's error.
            expect(Math.max(...gaps)).toBeLessThan(0.07);
            expect(Math.min(...gaps)).toBeGreaterThan(-0.25);
        }
        const grows = (gaps) => [gaps[0], gaps[4], gaps[10], gaps[20]].map((gap) => gap !== null);
        expect(grows(result.painted).slice(1)).toEqual([false, true, true]);
        expect(grows(result.ruled)).toEqual([true, true, false, true]);
        expect(grows(result.flooded)).toEqual([false, false, true, false]);
        expect(result.wind.calm).toBe(0);
        expect(result.wind.blown).toBeGreaterThan(0.01);
        expect(result.restored).toBe(0);
        expect(result.after).toEqual(result.before);
    });

    test.each(session.variants(["pbr"], ["lambert"]))("no ring shows on %s ground, at noon or dusk", async (lighting) => {
        const views = await run(async (lighting) => {
            const { scene, sun, look, settle, snap, create } = await stage({ width: 96, height: 96 });
            const soils = [{ name: "lawn", albedo: new B.Color3(0.4, 0.55, 0.25) }];
            const colorMap = image(2, 2, () => [140, 130, 60]);
            const options = { ...PLAIN, soils, colorMap, lighting };
            const terrain = await create(
                grid(33, 33, (u) => 0.5 * u),
                { width: 128 },
                options,
            );
            await terrain.addGrassAsync({ range: 40, density: 200 });
            scene.animationsEnabled = false;
            const views = [];
            for (const [direction, height] of [
                [[-0.3, -1, 0.2], 3],
                [[-0.1, -0.2, -1], 3],
                [[-0.1, -0.2, 1], 9],
            ]) {
                sun.direction.fromArray(direction);
                look([0, 8 + height, -30], [0, 8, -20]);
                const grown = views.length === 0 ? await settle(terrain) : snap();
                const meshes = scene.meshes.filter((mesh) => mesh.isVisible && /grass/.test(mesh.name));
                for (const mesh of meshes) mesh.setEnabled(false);
                const bare = snap();
                for (const mesh of meshes) mesh.setEnabled(true);
                // The mean change of green in each band of the picture, from the far ground to the near.
                const changes = Array.from({ length: 16 }, (_, band) => {
                    const pixels = Array.from({ length: 96 * 6 }, (_, at) => [at % 96, 6 * band + Math.floor(at / 96)]);
                    const ground = pixels.filter(([x, y]) => !bare.isSky(x, y));
                    return ground.reduce((sum, [x, y]) => sum + grown.at(x, y)[1] - bare.at(x, y)[1], 0) / (ground.length || 1);
                });
                const steps = changes.slice(1).map((change, band) => Math.abs(change - changes[band]));
                views.push({ changes, draws: meshes.length, step: Math.max(...steps), textured: grown.compare(bare, 2).over });
            }
            return views;
        }, lighting);
        for (const { step, textured, changes, draws } of views) {
            expect(draws).toBeLessThanOrEqual(4);
            expect(textured).toBeGreaterThan(0.1);
            expect(step).toBeLessThan(8);
            expect(Math.max(...changes.map(Math.abs))).toBeLessThan(25);
        }
    });

    session.testOnce("nothing pops as the camera nears, and blades take shadows", async () => {
        const result = await run(async () => {
            const { scene, sun, camera, look, settle, snap, create } = await stage({ width: 128, height: 48 });
            const soils = [{ name: "lawn", albedo: new B.Color3(0.4, 0.55, 0.25) }];
            const options = { ...PLAIN, soils, sun, shadows: { mapSize: 64 } };
            const terrain = await create(
                grid(5, 5, () => 0),
                { width: 4 },
                options,
            );
            await terrain.addGrassAsync({ range: 32, density: 100 });
            scene.animationsEnabled = false;
            // The picture of an orthographic camera that moves along its axis changes only as the blades do.
            Object.assign(camera, { mode: 1, orthoLeft: -1, orthoRight: 1, orthoBottom: -0.375, orthoTop: 0.375 });
            look([0, 0.3, -35], [0, 0.3, 0]);
            let last = await settle(terrain);
            const first = last.coverage;
            const steps = [];
            while (camera.position.z < -4) {
                camera.position.z += 0.3;
                const next = snap();
                steps.push(next.count((x, y) => next.isSky(x, y) !== last.isSky(x, y)) / (128 * 48));
                last = next;
            }
            const lit = await settle(terrain);
            const roof = B.MeshBuilder.CreateBox("roof", { width: 30, depth: 30, height: 0.2 }, scene);
            roof.position.y = 3;
            terrain.shadows.addShadowCaster(roof);
            const shaded = await settle(terrain);
            const green = (picture) => groundOf(picture).reduce((sum, pixel) => sum + pixel[1], 0);

            return {
                first,
                last: last.coverage,
                step: Math.max(...steps),
                shade: green(shaded) / green(lit),
            };
        });
        expect(result.first).toBe(0);
        expect(result.last).toBeGreaterThan(0.3);
        expect(result.step).toBeLessThan(0.05);
        expect(result.shade).toBeLessThan(0.6);
    });
});
