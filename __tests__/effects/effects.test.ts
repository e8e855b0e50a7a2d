import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("surface effects", (session) => {
    test.each(["lambert", "pbr"])("act alike on %s ground and on the host's materials, and leave no trace", async (lighting) => {
        const seen = await session.run(async (lighting) => {
            const { scene, sun, sky, lookDown, settle, project, create } = await stage({ width: 64, height: 32 });
            sun.direction.set(0, -1, 0);
            sky.intensity = 0;
            const flat = grid(9, 9, () => 0);
            const terrain = await create(flat, { width: 64 }, { ...PLAIN, lighting, variation: 0 });
            const material = lighting === "pbr" ? new PBRMaterial("tile", scene) : new B.StandardMaterial("tile", scene);
            Object.assign(material, lighting === "pbr" ? { metallic: 0, roughness: 1 } : { diffuseColor: new B.Color3(0, 0, 1) });
            const tile = Object.assign(B.MeshBuilder.CreateGround("tile", { width: 8, height: 8 }, scene), { material });
            tile.position.set(10, 1, 0);
            lookDown(32);
            const read = async () => {
                const picture = await settle(terrain);
                return [-10, 10].map((x) => picture.at(...project([x, 0, 0])));
            };
            const before = await read();
            const observers = scene.onBeforeRenderTargetsRenderObservable.observers.length;

            // The first paints everything red and halves the sun. The second then adds green, as linear light.
            const paint = effectsOf(scene).add({
                name: "TERRAIN_TEST_PAINT",
                order: 1,
                uniforms: { testPaint: 1 },
                functions: "",
                beforeLighting: "surfaceAlbedo = $testPaint[0].rgb;\nsurfaceSun = $testPaint[0].a;",
                appliesTo: () => true,
                bind: (effect) => effect.setArray4("testPaint", [1, 0, 0, 0.5]),
            });
            const glow = effectsOf(scene).add({
                name: "TERRAIN_TEST_GLOW",
                order: 2,
                functions: "",
                afterLighting: "surfaceColor = vec3(surfaceColor.r, 0.25, step(0.5, surfacePosition.y));",
                appliesTo: () => true,
                bind() {},
            });
            const affected = await read();
            paint.dispose();
            glow.dispose();
            const after = await read();
            const added = scene.onBeforeRenderTargetsRenderObservable.observers.length - observers;
            return { before, affected, after, added, plugin: material.pluginManager.getPlugin("TerrainSurfaceEffects") };
        }, lighting);

        // The sun's intensity is 0.7. PBR works in linear light, and divides by pi.
        const red = 255 * (lighting === "pbr" ? (0.35 / Math.PI) ** (1 / 2.2) : 0.35);
        const green = 255 * 0.25 ** (1 / 2.2);
        for (const [r, g] of seen.affected) {
            expect(Math.abs(r - red)).toBeLessThan(5);
            expect(Math.abs(g - green)).toBeLessThan(2);
        }
        expect(seen.affected.map(([, , blue]) => blue)).toEqual([0, 255]);
        expect(seen.after).toEqual(seen.before);
        expect([seen.added, seen.plugin]).toEqual([0, null]);
    });

    test("are bound once for each shader and camera, however many meshes there are", async () => {
        const seen = await session.run(async () => {
            const { scene, camera, lookDown, settle, snap, project } = await stage({ width: 64, height: 32 });
            const places = [-12, -4, 4, 12];
            for (const x of places) {
                const tile = B.MeshBuilder.CreateGround("tile", { width: 6, height: 6 }, scene);
                tile.material = new B.StandardMaterial("tile", scene);
                tile.position.x = x;
            }
            lookDown(16);
            let binds = 0;
            let green = 0;
            effectsOf(scene).add({
                name: "TERRAIN_TEST_ONCE",
                order: 1,
                uniforms: { testColor: 1 },
                functions: "",
                afterLighting: "surfaceColor = $testColor[0].rgb;",
                isBoundOnce: true,
                appliesTo: () => true,
                bind(effect) {
                    binds++;
                    effect.setArray4("testColor", [0, green, 0, 0]);
                },
            });
            await settle();
            binds = 0;
            green = 1;
            const picture = snap();
            const greens = places.map((x) => picture.at(...project([x, 0, 0]))[1]);
            const counts = [binds];
            scene.activeCameras = [camera, new B.FreeCamera("second", camera.position.clone(), scene)];
            scene.activeCameras[1].setTarget(B.Vector3.Zero());
            binds = 0;
            snap();
            return { greens, counts: [...counts, binds] };
        });
        expect(seen).toEqual({ greens: [255, 255, 255, 255], counts: [1, 2] });
    });
});
