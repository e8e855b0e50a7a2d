import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("the cascades", ({ run, testOnce }) => {
    testOnce("work with no terrain, and follow each setting live", async () => {
        const result = await run(async () => {
            const { sun, camera, box, unseenBox, look, settle, read, shades } = await shadowStage();
            box([0, -0.5, 0], [200, 1, 200]);
            const shadows = new T.TerrainShadowGenerator(256, sun, { range: 40 });
            const slab = unseenBox([-5, 5, 0], [6, 0.1, 6]);
            shadows.addShadowCaster(slab);
            shadows.addShadowCaster(unseenBox([6.5, 0.5, 0], [3, 0.05, 3]));
            look([0, 14, -10], [0, 0, 0]);
            const shoot = (settings) => (Object.assign(shadows, settings), settle());
            const probe = async (settings) => shades(await shoot(settings), [0, 0, 0], [-7, 0, 0]);
            const edge = async (softness) => countLight(await shoot({ softness }), 0.1, 0.9);
            const contact = async (exponent) => read(await shoot({ exponent }), [7, 0, 0])[0];
            const result = {
                edges: [await edge(0), await edge(1)],
                contact: [await contact(0.05), await contact(4)],
                darkness: read(await shoot({ darkness: 0.4 }), [0, 0, 0])[0],
                ranges: [await probe({ darkness: 0, softness: 0.3, range: 10 }), await probe({ shadowMaxZ: 50 }), shadows.range],
                maps: [await probe({ numCascades: 2 }), await probe({ numCascades: 4 }), await probe({ mapSize: 512 })],
            };
            // The blur keeps to the casters' bounds, unless it cannot trust them.
            look([3, 14, -10], [3, 0, 3]);
            const confined = await shoot({ softness: 1 });
            slab.alwaysSelectAsActiveMesh = true;
            result.confinement = (await settle()).compare(confined).worst;
            Object.assign(camera, { mode: 1, minZ: 0, orthoLeft: -16, orthoRight: 16, orthoTop: 9, orthoBottom: -9 });
            const orthographic = [await probe({})];
            Object.assign(camera, { orthoLeft: -45, orthoRight: -13 }).position.x += 29;
            return { ...result, orthographic: [...orthographic, await probe({ range: 60 })] };
        });
        expect(result.edges[1]).toBeGreaterThan(1.5 * result.edges[0]);
        expect(result.contact[0]).toBeGreaterThan(0.5);
        expect(result.contact[1]).toBeLessThan(0.05);
        expect(result.darkness).toBeCloseTo(0.4, 1);
        expect(result.ranges).toEqual(["..", "#.", 50]);
        expect(result.maps).toEqual(["#.", "#.", "#."]);
        expect(result.confinement).toBe(0);
        expect(result.orthographic).toEqual(["#.", "#."]);
    });

    test("leave no acne, stay at a walker's feet, and hold still as the camera moves", async () => {
        const result = await run(async () => {
            const { sun, camera, aim, box, unseenBox, look, settle, snap, read } = await shadowStage();
            const floor = box([0, -0.5, 0], [200, 1, 200]);
            const shadows = new T.TerrainShadowGenerator(undefined, sun, { softness: 0 });
            shadows.addShadowCaster(floor);
            look([0, 2, -3], [0, 0, 0]);
            await settle();
            const acne = [15, 45, 70].map((elevation) => (aim(elevation, 30), countLight(snap(), 0, 0.96)));

            shadows.removeShadowCaster(floor).softness = 0.5;
            const walker = unseenBox([0, 0.9, 0], [0.3, 1.8, 0.4]);
            shadows.addShadowCaster(walker);
            aim(35);
            await settle();
            const feet = [-1, -0.3, 0.4].map((x) => {
                walker.position.x = x;
                return read(snap(), [x + 0.2, 0, 0], [x - 0.3, 0, 0]);
            });

            // The lens slides by whole pixels of a view from above, so a steady shadow slides with it exactly.
            Object.assign(camera, { mode: 1, orthoLeft: -2.56, orthoRight: 2.56, orthoTop: 1.44, orthoBottom: -1.44 });
            camera.position.set(1, 5, 0);
            camera.rotation.set(Math.PI / 2, 0, 0);
            Object.assign(shadows, { mapSize: 256, softness: 0 });
            aim(35, 20);
            const first = await settle();
            const crawl = [1, 3, 7].map((pixels) => {
                camera.position.x = 1 + 0.02 * pixels;
                const moved = snap();
                return first.count((x, y) => x >= pixels && Math.abs(first.at(x, y)[1] - moved.at(x - pixels, y)[1]) > 3);
            });
            return { acne, feet, crawl, edge: countLight(first, 0.1, 0.9) };
        });
        expect(result.acne).toEqual([0, 0, 0]);
        for (const [behind, before] of result.feet) {
            expect(behind).toBeLessThan(0.25);
            expect(before).toBeGreaterThan(0.95);
        }
        expect(result.edge).toBeGreaterThan(500);
        expect(result.crawl).toEqual([0, 0, 0]);
    });

    testOnce("blend into each other, and carry a shadow through all of them under a low sun behind the camera", async () => {
        const result = await run(async () => {
            const { sun, aim, box, unseenBox, look, settle, read, shades } = await shadowStage({ width: 480, height: 270 });
            box([0, -0.5, 0], [600, 1, 600]);
            const shadows = new T.TerrainShadowGenerator(256, sun, { range: 100, softness: 1 });
            const beam = unseenBox([-20, 10, 0], [20, 0.1, 400]);
            shadows.addShadowCaster(beam);
            look([0, 2.5, 0], [0, 0, 10]);
            const picture = await settle();
            // A line beside the shadow's edge is lit in the fine cascade, and in the blur of the coarser ones.
            const beside = read(picture, ...Array.from({ length: 120 }, (_, step) => [0.25, 0, 5 + step / 10]));
            const steps = beside.slice(1).map((light, index) => Math.abs(light - beside[index]));

            beam.dispose();
            aim(5, 90);
            shadows.addShadowCaster(unseenBox([0, 1, 30], [6, 2, 0.5]));
            const downSun = shades(await settle(), [0, 0, 40], [0, 0, 20]);
            return { change: Math.max(...beside) - Math.min(...beside), step: Math.max(...steps), downSun };
        });
        expect(result.change).toBeGreaterThan(0.15);
        expect(result.step).toBeLessThan(result.change / 2);
        expect(result.downSun).toBe("#.");
    });

    testOnce("cost nothing while empty, and take only the casters and chunks that reach into each", async () => {
        const result = await run(async () => {
            const { engine, scene, sun, land, unseenBox, look, settle, frame } = await shadowStage();
            look([0, 120, 0], [0, 100, 100]);
            const terrain = await land(513, 1024, (x, z) => rough(x, z), { debugView: "shadow", pixelError: 0.5 });
            terrain.shadows.mapSize = 256;
            const clear = engine.clear;
            let clears = 0;
            engine.clear = (...values) => (clears++, clear.apply(engine, values));
            const cost = async () => {
                await settle(terrain);
                engine._drawCalls.fetchNewFrame();
                clears = 0;
                frame();
                return [engine._drawCalls.current, clears];
            };
            sun.shadowEnabled = false;
            const none = await cost();
            sun.shadowEnabled = true;
            const extra = async () => (await cost()).map((count, index) => count - none[index]);
            const prop = unseenBox([0, 100, 900], [1, 1, 1]);
            terrain.shadows.addShadowCaster(prop);
            const outOfRange = await extra();
            prop.position.z = 180;
            const inLast = await extra();
            prop.position.z = 900;
            const leftAgain = await extra();

            look([0, terrain.getHeightAtCoordinates(0, 0) + 2, 0], [0, 60, 100]);
            const swept = await settle(terrain);
            terrain.castIntoCascades = true;
            const { over } = (await settle(terrain)).compare(swept, 64);
            const lists = [0, 1, 2].map((layer) => terrain.shadows.getShadowMap().getCustomRenderList(layer).length);
            const chunks = scene.meshes.filter((mesh) => mesh.isEnabled() && mesh.isVisible).length - 1;
            return { outOfRange, inLast, leftAgain, lists, chunks, over };
        });
        expect(result.outOfRange).toEqual([0, 0]);
        // The prop, and the blur's two passes.
        expect(result.inLast).toEqual([3, 1]);
        expect(result.leftAgain).toEqual([0, 0]);
        expect(result.lists[0]).toBeGreaterThan(0);
        expect(result.lists[0]).toBeLessThan(result.lists[2]);
        expect(result.lists[2]).toBeLessThan(result.chunks);
        expect(result.over).toBeLessThan(0.02);
    });

    test("give a shadow with every filter and eight suns", async () => {
        const result = await run(async () => {
            const { aim, land, unseenBox, look, settle, snap, shades } = await shadowStage();
            look([0, 30, -12], [0, 0, 0]);
            const terrain = await land(33, 128, () => 0);
            Object.assign(terrain.shadows, { mapSize: 256, range: 60, contactHardeningLightSizeUVRatio: 0.02 });
            // Contact hardening would otherwise lighten a shadow with distance from its caster.
            terrain.shadows.penumbraDarkness = 0;
            terrain.shadows.addShadowCaster(unseenBox([0, 7, 0], [6, 0.2, 6]));
            const seen = {};
            for (const filter of ["FILTER_NONE", "FILTER_PCSS", "FILTER_PCF"]) {
                terrain.shadows.filter = ShadowGenerator[filter];
                await settle(terrain);
                seen[filter] = [0, 45, 90, 135, 180, 225, 270, 315].map((bearing) => {
                    aim(45, bearing);
                    const [x, z] = [Math.cos, Math.sin].map((part) => 7 * part((bearing * Math.PI) / 180));
                    return shades(snap(), [x, 0, z], [-x, 0, -z]);
                });
            }
            return seen;
        });
        const all = Array(8).fill("#.");
        expect(result).toEqual({ FILTER_NONE: all, FILTER_PCSS: all, FILTER_PCF: all });
    });
});
